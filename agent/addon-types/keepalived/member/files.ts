import { readFileSync, renameSync, writeFileSync } from "node:fs";

/** A reader gets the old content or the new, whole. Only the member's own user can read it. */
export function replaceFile(path: string, content: string): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** What an earlier container of this pod has left, if anything. */
export function readLeftover<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return undefined;
  }
}
