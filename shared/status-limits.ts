/** Bounds on what a spoke reports. The agent keeps to them, and the hub enforces them. */
export const STATUS_LIMITS = {
  messageLength: 1000,
  reasonLength: 100,
  /** Failing objects listed for one cluster, and failing clusters for one Addon. */
  failures: 10,
  foreignFields: 20,
  detailsBytes: 32 * 1024,
  /** Entries in a SpokeCluster's lists. */
  listed: 50,
  /** Characters in one cluster's answer to `spokewise diff`. */
  diffLength: 500_000,
  addonsPerCluster: 2000,
};
