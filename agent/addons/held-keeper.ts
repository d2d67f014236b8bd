import { Health, sameContent, type HubMessage, type Report } from "../../proto/service.ts";
import { describeHold, HELD } from "../../shared/agent-records.ts";
import type { Keeper } from "../link/session.ts";
import type { HoldWatch } from "./hold.ts";
import type { InstalledAddon } from "./installed-addon.ts";
import { toReport } from "./report.ts";

/** The key of news about the hold. No addon can have this name. */
const HOLD = "spoke.hold";

/**
 * During a hold, keeps the hub's latest order for each addon from the keeper, which goes on repairing what it has.
 * Those orders are in memory only: a new stream starts from what is really held, and the hub sends them again.
 */
export function withHold(
  keeper: Keeper,
  hold: HoldWatch,
  installed: (name: string) => InstalledAddon | undefined,
): Keeper {
  const waiting = new Map<string, Pick<HubMessage, "desired" | "remove">>();
  let announce: (key: string) => void = () => {};

  hold.onChange(() => {
    announce(HOLD);
    for (const [addon, order] of waiting) {
      if (hold.current().active) announce(addon);
      else pass(addon, order);
    }
  });

  function pass(addon: string, message: HubMessage): void {
    waiting.delete(addon);
    keeper.receive(message);
  }

  function changesNothing(name: string, { desired, remove }: HubMessage): boolean {
    const held = installed(name)?.desired();
    if (!desired) return !held && !remove?.wasInstalled;
    return sameContent(held?.revision, desired.revision) && (!desired.confirmed || held?.confirmed === true);
  }

  /** The hub leaves out a payload that it has sent before, which may be that of the order which waits. */
  function complete({ desired, remove }: HubMessage, name: string): HubMessage {
    const earlier = waiting.get(name)?.desired;
    if (!desired || !earlier || desired.payload.length > 0) return { desired, remove };
    return { desired: { ...desired, payload: earlier.payload } };
  }

  function heldReport(addon: string, { desired }: HubMessage): Report {
    const running = keeper.news(addon)?.report;
    const unapplied = { state: "Progressing", reason: HELD, message: describeHold(hold.current()) } as const;
    // A failure of what goes on running must not hide behind the hold.
    const health =
      running?.health === Health.HEALTH_DEGRADED
        ? ({ state: "Degraded", reason: running.healthReason, message: running.healthMessage } as const)
        : undefined;
    const outcome = { unapplied, health, objectCount: running?.objectCount };
    return { ...toReport(outcome, () => []), details: running?.details ?? "", addon, revision: desired?.revision };
  }

  return {
    ...keeper,

    begin(onNews) {
      announce = onNews;
      waiting.clear();
      return { ...keeper.begin(onNews), hold: hold.current() };
    },

    news(key) {
      if (key === HOLD) return { hold: hold.current() };
      const order = waiting.get(key);
      return order ? { report: heldReport(key, order) } : keeper.news(key);
    },

    receive(message) {
      const name = (message.desired ?? message.remove)?.addon;
      if (name === undefined || !hold.current().active) return keeper.receive(message);
      const order = complete(message, name);
      if (changesNothing(name, order)) return pass(name, { ...order, cursor: message.cursor });
      keeper.receive({ cursor: message.cursor });
      waiting.set(name, order);
      announce(name);
    },
  };
}
