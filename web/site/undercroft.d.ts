// What `src/viewer/` exports. `wasm-bindgen` writes the module itself.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function start(page: object, link?: string): void;
export function give(purpose: string, names: string[], contents: Uint8Array[]): void;
export function follow(link: string): void;
export function complain(words: string): void;
export function nudge(): void;
export function restoreFont(bytes: Uint8Array): void;
export function runErrand(
  errand: string,
  files: Uint8Array[],
  report: (words: string) => void,
): [string, Uint8Array<ArrayBuffer>];
export class Rebuilder {
  rebuild(name: string, value: string): number;
}
