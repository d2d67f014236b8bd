import { randomBytes } from "node:crypto";
import type { Preview, Previewed } from "../../proto/service.ts";
import type { PinnedChart } from "../../shared/api/addon-types/helm.ts";
import { placementName } from "../../shared/api/resources.ts";
import { truncate } from "../../shared/errors.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { objectKey } from "../../shared/kube/objects.ts";
import { secrets, type Secret } from "../../shared/kube/resources.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";
import type { HubContext } from "../context.ts";
import { belongsOn } from "../fleet.ts";
import type { Session } from "../gateway/session.ts";
import type { Switchboard } from "../gateway/switchboard.ts";
import { addToGroup, answerSecret, REQUESTS, unpack } from "./preview-exchange.ts";
import type { PreviewGroup, PreviewRequest, PreviewResult } from "./preview-exchange.ts";
import { createProposal, type Proposal } from "./proposal.ts";

interface Inquiry {
  proposal: Proposal;
  awaited: Set<Session>;
  /** Answers that have yet to be stored. */
  groups: Map<string, PreviewGroup>;
}

export type Previews = ReturnType<typeof startPreviews>;

/** For the request of a command that was killed. */
const LIFETIME_MS = 15 * 60_000;
const GATHER_MS = 100;
const DEPARTURES_CHECK_MS = 1000;
/** What one Secret takes before it is compressed, unless a single answer is larger. */
const BATCH_BYTES = 800 * 1024;

/** Puts each request of `spokewise diff` to this replica's agents, and stores their answers. */
export function startPreviews(context: HubContext, switchboard: Switchboard) {
  const { kube, fleet, log, signal } = context;
  const requests = startInformer({ kube, log, signal, resource: secrets, ...REQUESTS });
  const inquiries = new Map<string, Inquiry>();

  function settle(id: string, session: Session, result: PreviewResult): void {
    const inquiry = inquiries.get(id);
    if (!inquiry?.awaited.delete(session)) return;
    addToGroup(inquiry.groups, { ...result, clusters: [session.caller.cluster] });
    queue.addAfter(id, inquiry.awaited.size > 0 ? GATHER_MS : 0);
  }

  async function begin(id: string, request: Secret): Promise<Inquiry> {
    const proposal = createProposal(context, unpack<PreviewRequest>(request));
    const inquiry: Inquiry = { proposal, awaited: new Set(), groups: new Map() };
    const {
      metadata: { name: addon },
      spec,
    } = proposal.addon;
    inquiries.set(id, inquiry);
    for (const cluster of fleet.clusters.list()) {
      const session = switchboard.get(cluster.metadata.name);
      if (!session) continue;
      const ask = (question: Omit<Preview, "id" | "addon">) => session.ask({ id, addon, ...question });
      if (belongsOn(proposal.addon, cluster)) {
        inquiry.awaited.add(session);
        const rendition = await proposal.render(cluster);
        if (rendition.kind === "problem") settle(id, session, { diff: "", errors: [rendition.message] });
        else ask({ payload: rendition.payload, cluster: rendition.cluster, deletionPolicy: "" });
      } else if (fleet.placements.get(placementName(addon, cluster.metadata.name))) {
        inquiry.awaited.add(session);
        ask({ payload: Buffer.alloc(0), cluster: "", deletionPolicy: spec.deletionPolicy });
      }
    }
    return inquiry;
  }

  async function flush(request: Secret, { groups }: Inquiry): Promise<void> {
    while (groups.size > 0) {
      const batch: PreviewGroup[] = [];
      let bytes = 0;
      for (const [key, group] of groups) {
        bytes += Buffer.byteLength(key) + group.clusters.join().length;
        if (batch.length > 0 && bytes > BATCH_BYTES) break;
        batch.push(group);
        groups.delete(key);
      }
      await kube
        .create(secrets, answerSecret(request.metadata, randomBytes(6).toString("hex"), batch))
        .catch((error: unknown) => {
          for (const group of batch) addToGroup(groups, group);
          throw error;
        });
    }
  }

  async function reconcile(id: string): Promise<Outcome> {
    const request = requests.get(id);
    if (!request) return void inquiries.delete(id);
    const remainingMs = Date.parse(request.metadata.creationTimestamp ?? "") + LIFETIME_MS - Date.now();
    if (remainingMs <= 0) return kube.delete(secrets, request.metadata).then(() => {});
    const inquiry = inquiries.get(id) ?? (await begin(id, request));
    for (const session of inquiry.awaited)
      if (switchboard.get(session.caller.cluster) !== session)
        settle(id, session, { diff: "", errors: [], unknown: true });
    await flush(request, inquiry);
    return { againInMs: inquiry.awaited.size > 0 ? DEPARTURES_CHECK_MS : remainingMs };
  }

  const queue = createWorkQueue({ name: "previews", log, signal, concurrency: 4, reconcile });
  requests.onChange((current, previous) => queue.add(objectKey((current ?? previous)?.metadata ?? { name: "" })));

  return {
    answered(session: Session, { id, diff, errors, notes }: Previewed): void {
      const bounded = (lines: string[]) =>
        lines.slice(0, STATUS_LIMITS.listed).map((line) => truncate(line, STATUS_LIMITS.messageLength));
      settle(id, session, {
        diff: truncate(diff, STATUS_LIMITS.diffLength),
        errors: bounded(errors),
        notes: bounded(notes),
      });
    },

    /** A chart that this cluster is being asked about. Its agent may fetch it from another replica than the one that asked. */
    async chartFor(
      name: string,
      addon: string,
      digest: string,
    ): Promise<{ chart: PinnedChart; archive?: Buffer } | undefined> {
      const cluster = fleet.clusters.get(name);
      for (const { proposal } of inquiries.values()) {
        if (!cluster || proposal.addon.metadata.name !== addon || !belongsOn(proposal.addon, cluster)) continue;
        const rendition = await proposal.render(cluster);
        const chart = rendition.kind === "desired" ? rendition.chart : undefined;
        if (chart?.digest === digest) return { chart, archive: proposal.archiveOf(digest) };
      }
      return undefined;
    },
  };
}
