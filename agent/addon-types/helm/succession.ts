import { PlanError, type AddonContext } from "../../addons/addon-type.ts";
import type { Wanted } from "./releases.ts";
import { othersWith, type State } from "./state.ts";

/** A renamed addon carries its release on, with the same rendering: no hook runs, and no password changes. */
export async function carryOn({ name, store, presenceOf }: AddonContext, state: State, wanted: Wanted): Promise<void> {
  if (state.read().running) return;
  for (const other of othersWith(store, name, wanted)) {
    const [presence, { running, afterApply, owesInstall, hookObjects, founder, removal }] = [
      presenceOf(other.addon),
      other.read(),
    ];
    if (presence === "staying" || (presence === "leaving" && removal))
      throw new PlanError(
        "Conflict",
        `The release ${wanted.name} in ${wanted.namespace} belongs to the addon ${other.addon}`,
      );
    // An orphan's objects are no longer an addon's, so they have to be adopted.
    if (presence === "absent" && !wanted.adopt) continue;
    const inherited = { running, afterApply, owesInstall, hookObjects, founder: founder ?? other.addon };
    await state.update({ ...inherited, pending: undefined, beforeApply: undefined }, other.release("running"));
    if (presence === "absent") await other.remove();
    return;
  }
}
