import { join } from "node:path";
import type { Logger } from "../../../../shared/log.ts";
import { readLeftover, replaceFile } from "./files.ts";
import { detach, findAttached, type Attachment } from "./network.ts";

const keyOf = ({ address, device }: Attachment) => `${address} ${device}`;

/** Every address that this member may have put on the node. A killed keepalived leaves them, and forgets them. */
export function openLedger(dir: string, hostIP: string, log: Logger) {
  const file = join(dir, "addresses.json");
  const entries = new Map(readLeftover<Attachment[]>(file)?.map((entry) => [keyOf(entry), entry]));
  const save = () => replaceFile(file, JSON.stringify([...entries.values()]));

  return {
    /** Call before keepalived hears of them. */
    record(attachments: Attachment[]): void {
      for (const entry of attachments) if (entry.address !== hostIP) entries.set(keyOf(entry), entry);
      save();
    },

    held: () => findAttached([...entries.values()]),

    /** Takes all but these off the node. */
    async keepOnly(attachments: Attachment[]): Promise<void> {
      const kept = new Set(attachments.map(keyOf));
      const others = [...entries.values()].filter((entry) => !kept.has(keyOf(entry)));
      if (others.length === 0) return;
      const stranded = await findAttached(others);
      if (stranded.length > 0) {
        log.info({ stranded }, "removing addresses that keepalived has left");
        await detach(stranded);
      }
      for (const entry of others) entries.delete(keyOf(entry));
      save();
    },
  };
}
