// The least that any system could take: the same API calls, made the moment that the hub's watch shows the change.
import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import { configMaps, customResourceDefinitions } from "../../../shared/kube/resources.ts";
import { until } from "../../support/objects.ts";
import { startWitness } from "../support/witness.ts";
import { configMapsOf, isApplied } from "./objects.ts";

const floors = { apiVersion: "bench.spokewise.dev/v1", kind: "Floor", plural: "floors" };
const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
const definition = {
  metadata: { name: "floors.bench.spokewise.dev" },
  spec: {
    group: "bench.spokewise.dev",
    scope: "Cluster",
    names: { kind: "Floor", plural: "floors" },
    versions: [{ name: "v1", served: true, storage: true, subresources: { status: {} }, schema }],
  },
};

export async function startFloor({ hub, spoke, signal }) {
  await hub.kube.create(customResourceDefinitions, definition);
  await until("the floor's kind", () => hub.kube.list(floors));
  const witness = await startWitness(hub, floors, signal);

  async function carryOut({ metadata: { name, generation }, spec }, previous) {
    const changed = spec.objects.filter((object, index) => !isDeepStrictEqual(object, previous?.spec.objects[index]));
    const writes = spec.clusters.flatMap((namespace) =>
      changed.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } })),
    );
    const applyAll = (dryRun) =>
      pMap(writes, (object) => spoke.kube.apply(configMaps, object, { manager: "floor", dryRun }), { concurrency: 25 });
    // As the agent does: a first install is not checked, and a change to one object is its own check.
    if (previous && changed.length > 1) await applyAll(true);
    await applyAll(false);
    const conditions = [{ type: "Applied", status: "True", observedGeneration: generation }];
    await hub.kube.patch(floors, { name }, { status: { conditions } }, "status");
  }
  witness.onChange(
    (current, previous) => current && void carryOut(current, previous),
    (current, previous) => current.metadata.generation !== previous.metadata.generation,
  );

  return {
    create: (addon, clusters) =>
      hub.kube.create(floors, { metadata: { name: addon.name }, spec: { clusters, objects: configMapsOf(addon) } }),
    change: (addon) => hub.kube.patch(floors, addon, { spec: { objects: configMapsOf(addon) } }),
    confirmed: (name, _cluster, generation) =>
      witness.sees(1, (object) => object.metadata.name === name && isApplied(object, generation)),
  };
}
