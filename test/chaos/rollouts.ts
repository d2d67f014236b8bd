// An Addon that goes out in waves, with good and bad edits, pauses and undos. The first spoke is its canary.
import assert from "node:assert/strict";
import { controllerRevisions } from "../../hub/rollout/revision-store.ts";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { isTrue } from "../../shared/kube/conditions.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { createLogger } from "../../shared/log.ts";
import { surely } from "../model/hub-writes.ts";
import { configMap, manifestsAddon, onlyOn, untilCondition } from "../support/objects.ts";

const STAGED = "staged";
const BAD_KEY = "no valid key";

export function createStagedAddon({ hub, spokes: [canary, other], random }, signal) {
  const waves = [
    { clusterSelector: onlyOn(canary.name), soak: "100ms" },
    { clusterSelector: {}, soak: "0s", minSucceeded: 0 },
  ];
  const rollout = { waves, progressDeadline: "20s", failureGrace: "200ms" };
  const escaped = new Set();
  let edits = 0;
  let requests = 0;
  let isBad = false;

  const log = createLogger("chaos", "silent");
  // A bad revision changes nothing on a spoke, so only its refusal shows that it got there.
  startInformer({ kube: hub.kube, log, signal, resource: clusterAddons }).onChange((current) => {
    if (current?.metadata.name === `${STAGED}.${other.name}` && JSON.stringify(current.status ?? {}).includes(BAD_KEY))
      escaped.add(current.status.revision);
  });

  function put(bad) {
    const objects = [configMap(`${STAGED}-0`, `${bad ? "bad" : "good"}-${edits++} on \${cluster.name}`)];
    if (bad) objects.push({ ...configMap("refused"), data: { [BAD_KEY]: "" } });
    isBad = bad;
    return surely(() => hub.kube.apply(addons, manifestsAddon(STAGED, objects, { rollout }), { manager: "chaos" }));
  }

  async function request(verb) {
    const metadata = { annotations: { "spokewise.dev/rollout": `${verb}@${++requests}` } };
    await surely(() => hub.kube.patch(addons, { name: STAGED }, { metadata }));
  }

  return {
    async begin() {
      await put(false);
      await untilCondition(hub, addons, STAGED, "RolledOut");
    },
    edits: {
      "rollout begun": [4, () => put(false)],
      "bad rollout begun": [4, () => put(true)],
      "rollout steered": [4, () => request(random.pick(["pause", "resume", "resume", "undo"]))],
    },

    /** Throws until the rollout has ended as it should, and returns what every spoke must hold. Which good version that is depends on timing. */
    async outcome() {
      assert.deepEqual([...escaped], [], "bad revisions got past the canary");
      const stored = await hub.kube.get(addons, { name: STAGED });
      const { metadata, status } = stored;
      const { phase, stableRevision, revisions, request: answered, message } = status.rollout;
      assert.equal(status.observedGeneration, metadata.generation);
      assert.equal(answered, metadata.annotations?.["spokewise.dev/rollout"] ?? "");
      // A good revision may have been undone, or have failed for a fault.
      if (phase === "Paused" || (phase === "RolledBack" && !isBad)) await request("resume");
      assert.equal(phase, isBad ? "RolledBack" : "Complete", message);
      assert.ok(isBad || isTrue(stored, "Available"), `${STAGED} is not Available`);
      const { name } = revisions.find(({ revision }) => revision === stableRevision);
      const { data } = await hub.kube.get(controllerRevisions, { name, namespace: "spokewise-hub" });
      const [version] = data.spec.manifests.objects[0].data.value.split(" ");
      assert.match(version, isBad ? /^good/ : new RegExp(`^good-${edits - 1}$`));
      return { [STAGED]: data.spec.manifests.objects };
    },
  };
}
