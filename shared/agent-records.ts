// Objects in the agent's namespace that the command line reads too.

/** A Secret with the agent's keys, certificate, and the hub's CA and addresses. */
export const CREDENTIALS_SECRET = "spokewise-agent-credentials";
/** A ConfigMap with `reason` and `message`, which exists while the agent has a problem that needs a person. */
export const LINK_PROBLEM_CONFIG_MAP = "spokewise-agent-link";
/** A ConfigMap with `reason` and perhaps `until`. While it exists and that time has not come, the hub's changes wait. */
export const HOLD_CONFIG_MAP = "spokewise-hold";
/** The reason in the report on a change that waits for a hold. */
export const HELD = "Held";
/** The reason in the report on a change that would delete more than the agent may decide on its own. */
export const CONFIRMATION_NEEDED = "ConfirmationNeeded";

export function describeHold({ reason, until }: { reason: string; until?: string }): string {
  return `Updates are held on the spoke until ${until || "they are released"}${reason && `: ${reason}`}`;
}
