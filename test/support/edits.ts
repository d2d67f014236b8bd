// Edits of addons and of their objects, and what becomes of them on one spoke. Objects are named by their manifests.
import assert from "node:assert/strict";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { apiPath } from "../../shared/kube/client.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { pods } from "../../shared/kube/resources.ts";
import { createLogger } from "../../shared/log.ts";
import { data, inline, packChart } from "./charts.ts";
import { diffOf } from "./commands.ts";
import { edited, resourceOf } from "./kinds.ts";
import { addon, configMap, onlyOn, until } from "./objects.ts";

/** For a chart: a ConfigMap that holds another value after each rendering. */
export const generatedPassword = data("password", "{{ randAlpha 20 }}");

/** For a chart: a hook that ends at once, and has a new UID after each run. */
export const quickHook = (events, name = "hook") => data(name, "1", { "helm.sh/hook": events });

const SET_BY_OTHERS = /^(spokewise\.dev\/|deployment\.kubernetes\.io\/revision$)/;
const withoutMarks = (map = {}) => Object.fromEntries(Object.entries(map).filter(([key]) => !SET_BY_OTHERS.test(key)));

/** What a manifest decides of a live object. */
function contentOf(live) {
  const { labels, annotations } = live.metadata;
  const metadata = { labels: withoutMarks(labels), annotations: withoutMarks(annotations) };
  return { ...live, metadata, status: undefined };
}

/** A Service's addresses and node ports are allocated, so that only their presence can be compared. */
const withoutAllocations = (content) =>
  JSON.parse(JSON.stringify(content, (key, value) => (/^clusterIPs?$|odePort$/.test(key) ? Boolean(value) : value)));

/** `fleet` needs `hub`, `dir` and `kubeconfig`. Addons are placed on this spoke alone. */
export function editsOn(fleet, spoke, clusterName = spoke.name) {
  const { hub } = fleet;
  const { kube } = spoke;
  const placed = (object) => edited(object, { spec: { clusterSelector: onlyOn(clusterName) } });
  const put = (object) => hub.kube.apply(addons, placed(object), { manager: "test" });
  const statusOf = async (name) => (await hub.kube.get(clusterAddons, { name: `${name}.${clusterName}` })).status;

  const read = (object) => kube.get(resourceOf(object), object.metadata);
  const erase = (object) => kube.delete(resourceOf(object), object.metadata);
  const untilThere = (object, holds: (live) => unknown = Boolean) =>
    until(`${object.kind} ${object.metadata.name} to be as expected`, async () => {
      const live = await read(object);
      assert.ok(live && holds(live), `it is ${JSON.stringify(live && contentOf(live))}`);
      return live;
    });
  const untilAbsent = (object) =>
    until(`${object.kind} ${object.metadata.name} to go`, async () => !(await read(object)));

  /** Waits for a status that is about the Addon's present generation, and returns it. */
  const untilStatus = (name, what, holds) =>
    until(`${name} to be ${what}`, async () => {
      const [{ metadata }, status] = await Promise.all([hub.kube.get(addons, { name }), statusOf(name)]);
      const { conditions, failures, foreignFields } = status;
      const seen = { applied: conditions.find(({ type }) => type === "Applied"), failures, foreignFields };
      assert.ok(status.addonGeneration === metadata.generation && holds(status), JSON.stringify(seen));
      return status;
    });

  /** Returns all that the status says of it: the condition's message and the failures. */
  async function untilApplied(name, reason = "Applied") {
    const applied = (status) => findCondition({ status }, "Applied");
    const status = await untilStatus(name, reason, (each) => applied(each).reason === reason);
    const failures = (status.failures ?? []).map(({ object, message }) => `${object}: ${message}`);
    return [applied(status).message, ...failures].join("\n");
  }

  /** Edits as that field manager: by a JSON patch if it is a list, and else by a strategic merge patch. */
  function editAs(manager, object, patch) {
    const { namespace, name } = object.metadata;
    const path = [apiPath(object.apiVersion), namespace && `namespaces/${namespace}`, resourceOf(object).plural, name];
    return kube.call({
      method: "PATCH",
      path: `${path.filter(Boolean).join("/")}?fieldManager=${manager}`,
      body: patch,
      contentType: `application/${Array.isArray(patch) ? "json" : "strategic-merge"}-patch+json`,
    });
  }
  const editByHand = (object, patch) => editAs("kubectl-edit", object, patch);

  /** Spoils a ConfigMap's value, and waits for the repair. */
  async function untilRepaired(object, value = object.data.value) {
    await editByHand(object, { data: { value: "edited by hand" } });
    await untilThere(object, (live) => live.data.value === value);
  }

  const podsOf = ({ metadata: { namespace, name } }) => kube.list(pods, { namespace, labelSelector: `app=${name}` });

  return {
    put,
    statusOf,
    read,
    erase,
    untilThere,
    untilAbsent,
    untilStatus,
    untilApplied,
    editAs,
    editByHand,
    untilRepaired,
    podsOf,
    diff: (object) => diffOf(fleet, [placed(object)]),

    /** Applies an Addon, and waits as `untilApplied` does. */
    async submit(object, reason = "Applied") {
      await put(object);
      return untilApplied(object.metadata.name, reason);
    },

    /** Makes Addons of one chart, from its values and the rest of their spec. */
    async chartOf(name, templates) {
      const chart = inline(await packChart(fleet.dir, name, "1.0.0", { "templates/all.yaml": templates }));
      return (values = {}, spec = {}) => edited(addon(name, { helm: { chart, values } }), { spec });
    },

    /** Ends once the agent has made a whole pass over the addon that has `configMap(name)`, begun after the call. */
    async afterAPass(name, namespace = "default") {
      // Passes over one addon never overlap, so the second repair shows that the first one's pass is over.
      for (let repairs = 0; repairs < 2; repairs++) await untilRepaired(configMap(name, "1", namespace));
    },

    /** Fails if an object is missing or on its way out. */
    uidsOf: (objects) =>
      Promise.all(
        objects.map(async (object) => {
          const live = await read(object);
          assert.ok(live && !live.metadata.deletionTimestamp, `${object.kind} ${object.metadata.name} is deleted`);
          return live.metadata.uid;
        }),
      ),

    /** Equal before and after only if none of the objects was made, changed or deleted. */
    snapshot: (objects) =>
      Promise.all(
        objects.map(async (object) => {
          const live = await read(object);
          return live && { uid: live.metadata.uid, deleted: live.metadata.deletionTimestamp, ...contentOf(live) };
        }),
      ),

    /** Waits until the object is what the API server would make of its manifest, were there none yet. */
    async untilAsFresh(object) {
      const renamed = edited(object, { metadata: { name: `${object.metadata.name}-fresh` } });
      const fresh = await kube.apply(resourceOf(object), renamed, { manager: "test", dryRun: true });
      await until(`${object.kind} ${object.metadata.name} to be as a fresh one`, async () => {
        assert.deepEqual(withoutAllocations(contentOf(await read(object))), withoutAllocations(contentOf(fresh)));
        return true;
      });
    },

    /** A list that gains each version of the object, from the present one until the test ends. */
    async historyOf({ signal }, object) {
      const { namespace, name } = object.metadata;
      const selection = { resource: resourceOf(object), namespace, fieldSelector: `metadata.name=${name}` };
      const informer = startInformer({ kube, log: createLogger("test", "silent"), signal, ...selection });
      const versions = [];
      informer.onChange((current) => current && versions.push(current));
      await informer.synced;
      return versions;
    },

    /** There is no kubelet, so the test ends the pod. The Job controller is real. */
    async finishJob(job, phase = "Succeeded") {
      const pending = async () => (await podsOf(job)).find(({ status }) => status.phase === "Pending");
      const { metadata } = await until(`a pod of ${job.metadata.name}`, pending);
      await kube.patch(pods, metadata, { status: { phase } }, "status");
    },
  };
}
