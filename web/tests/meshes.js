// Reads and writes as much glTF as the tests need.

import assert from "node:assert/strict";

/**
 * The numbers of each attribute of each mesh, with its indices.
 * @param {Buffer} glb
 */
function meshesOf(glb) {
  const length = glb.readUInt32LE(12);
  const json = JSON.parse(glb.toString("utf8", 20, 20 + length));
  const data = new Uint8Array(glb.subarray(28 + length)).buffer;
  const numbers = (/** @type {number} */ index) => {
    const { bufferView, byteOffset = 0, componentType, count, type } = json.accessors[index];
    const [view, width] = [json.bufferViews[bufferView], Number(type.slice(3)) || 1];
    const List = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array }[Number(componentType)] ?? Float32Array;
    const at = (/** @type {number} */ item) => (view.byteOffset ?? 0) + byteOffset + item * (view.byteStride ?? width * List.BYTES_PER_ELEMENT);
    return Array.from({ length: count }, (_, item) => [...new List(data, at(item), width)]).flat();
  };
  /** @type {{ name: string, primitives: { attributes: Record<string, number>, indices: number }[] }[]} */
  const meshes = json.meshes;
  return meshes.flatMap(({ name, primitives }) =>
    primitives.flatMap(({ attributes, indices }) =>
      Object.entries({ ...attributes, indices }).map(([kind, index]) => ({ name: `${name} ${kind}`, numbers: numbers(index) })),
    ),
  );
}

/**
 * The last digit of a sine may differ between systems, and with it that of a colour's byte.
 * @param {Buffer[]} files
 */
export function assertSameMeshes(...files) {
  const [one, other] = files.map(meshesOf);
  assert.ok(one.length > 50);
  assert.deepEqual(one.map((list) => [list.name, list.numbers.length]), other.map((list) => [list.name, list.numbers.length]));
  one.forEach(({ name, numbers }, list) => {
    const slack = name.includes("COLOR") && numbers.every(Number.isInteger) ? 1 : 1e-4;
    const index = numbers.findIndex((number, index) => !(Math.abs(number - other[list].numbers[index]) <= slack));
    assert.equal(index, -1, `${name}: ${numbers[index]} and ${other[list].numbers[index]}`);
  });
}

/**
 * The text of a `.gltf` with a box of this size.
 * @param {number[]} size
 */
export function box(size) {
  const corners = new Float32Array([0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => size.map((side, axis) => side * ((corner >> (2 - axis)) & 1))));
  const faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
  const indices = new Uint32Array(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]));
  const data = Buffer.concat([corners, indices].map((list) => Buffer.from(list.buffer)));
  return JSON.stringify({
    asset: { version: "2.0" },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 8, type: "VEC3" },
      { bufferView: 0, byteOffset: corners.byteLength, componentType: 5125, count: 36, type: "SCALAR" },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri: `data:;base64,${data.toString("base64")}` }],
  });
}
