// A backup file is gzipped JSON, encrypted in the age format with a passphrase, so `age -d FILE | gunzip` opens it too.
import { gunzipSync, gzipSync } from "node:zlib";
import { Decrypter, Encrypter } from "age-encryption";
import { parseJson } from "../../../shared/json.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";

export interface Backup {
  format: number;
  takenAt: string;
  /** The hub chart's values. */
  values: Record<string, unknown>;
  /** In the order in which to make them. */
  objects: Manifest[];
}

export const FORMAT = 1;
// Thirty times what 10,000 clusters take, and below the longest string that V8 can hold.
const MAX_BYTES = 500 * 2 ** 20;

export function seal(backup: Backup, passphrase: string): Promise<Uint8Array> {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  return encrypter.encrypt(gzipSync(JSON.stringify(backup)));
}

export async function unseal(file: Uint8Array, passphrase: string): Promise<Backup> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  const compressed = await decrypter.decrypt(file).catch(() => {
    throw new Error("The passphrase is wrong, or the file is damaged or not a Spokewise backup");
  });
  const backup = parseJson(gunzipSync(compressed, { maxOutputLength: MAX_BYTES }).toString()) as Backup;
  if (backup.format !== FORMAT)
    throw new Error(`The backup has format ${backup.format}, and this version reads ${FORMAT}. Upgrade Spokewise`);
  return backup;
}
