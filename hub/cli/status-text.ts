import { formatSelector } from "../../shared/kube/label-selector.ts";
import type { AddonView, ClusterView, FleetView, PlacementView } from "./fleet-view.ts";
import type { State } from "./states.ts";
import { printable, table, toYaml, type Cell } from "./terminal.ts";
import { vipTable, withoutVips } from "./vip-text.ts";

const COLOURS = {
  Available: "green",
  Progressing: "yellow",
  Degraded: "red",
  Unknown: "gray",
  Removing: "yellow",
} as const;

const stateCell = (state: State): Cell => ({ text: state, style: COLOURS[state] });
const sections = (...parts: (string | false)[]) => parts.filter(Boolean).join("\n\n");

function addonTable(addons: AddonView[]): string {
  const rows = addons.map(({ name, type, state, available, clusters, message, rollout, pendingRemoval }) => [
    name,
    type,
    stateCell(state),
    `${available}/${clusters}`,
    [rollout?.phase !== "Complete" && rollout?.headline, (state !== "Available" || pendingRemoval) && message]
      .filter(Boolean)
      .join("; "),
  ]);
  return table(["ADDON", "TYPE", "STATE", "AVAILABLE", "MESSAGE"], rows);
}

function clusterTable(clusters: ClusterView[]): string {
  const rows = clusters.map((cluster): Cell[] => {
    const { name, connected, state, addons, problems, orphans, agentVersion = "", kubernetesVersion = "" } = cluster;
    const ailing = connected ? addons.filter((addon) => addon.state !== "Available") : [];
    const notes = [
      ...(connected ? problems.map(({ reason }) => reason) : []),

      ...ailing.map((addon) => `${addon.name} ${addon.state}`),
      ...orphans.map((orphan) => `${orphan} orphaned`),
    ];
    const available = `${addons.filter((addon) => addon.state === "Available").length}/${addons.length}`;
    return [
      name,
      { text: state, style: connected ? "green" : "red" },
      available,
      agentVersion,
      kubernetesVersion,
      formatSelector({ matchLabels: cluster.labels }),
      notes.join(", "),
    ];
  });
  return table(["CLUSTER", "STATE", "ADDONS", "AGENT", "KUBERNETES", "LABELS", "NOTES"], rows);
}

function placementSections(heading: string, rows: [string, PlacementView][]): string {
  const failures = rows.flatMap(([name, placement]) =>
    placement.failures.map(({ object, message }) => [name, object, message]),
  );
  const foreignFields = rows.flatMap(([name, placement]) =>
    placement.foreignFields.map(({ object, field, state, manager }) => [name, object, field, state, manager]),
  );
  const details = rows.flatMap(([name, placement]) => {
    const rest = withoutVips(placement.details);
    return rest ? [[name, rest]] : [];
  });
  return sections(
    table(
      [heading, "STATE", "REASON", "MESSAGE"],
      rows.map(([name, { state, reason, message }]) => [name, stateCell(state), reason, message]),
    ),
    failures.length > 0 && table([heading, "FAILING OBJECT", "MESSAGE"], failures),
    foreignFields.length > 0 && table([heading, "OBJECT", "FOREIGN FIELD", "STATE", "MANAGER"], foreignFields),
    vipTable(heading, rows),
    details.length > 0 && toYaml(Object.fromEntries(details)).trimEnd().split("\n").map(printable).join("\n"),
  );
}

export function fleetText({ addons, clusters }: FleetView): string {
  return sections(
    clusters.length > 0 ? clusterTable(clusters) : 'No clusters. Add one with "spokewise enroll"',
    addons.length > 0 ? addonTable(addons) : 'No addons. Add one with "kubectl apply"',
  );
}

export function clusterText(cluster: ClusterView): string {
  const { certificateExpiry, authority, problems, differences, addons } = cluster;
  const lines = [
    ...(certificateExpiry ? [`Certificate: until ${certificateExpiry}, from ${authority}`] : []),
    ...problems.map(({ reason, message }) => `${reason}: ${message}`),
    ...differences.map((difference) => `  ${difference}`),
  ];
  return sections(
    clusterTable([cluster]),
    lines.map(printable).join("\n"),
    addons.length > 0 &&
      placementSections(
        "ADDON",
        addons.map((addon) => [addon.name, addon]),
      ),
  );
}

export function addonText(addon: AddonView, placements: [cluster: string, PlacementView][]): string {
  return sections(addonTable([addon]), placements.length > 0 && placementSections("CLUSTER", placements));
}
