import { PlanError, type AddonType, type AgentServices, type StartAddon, type TypeLoaders } from "./addon-type.ts";

export type LoadedType = Omit<AddonType, "setUp"> & { start: StartAddon<unknown> };

export type TypeRegistry = ReturnType<typeof createTypeRegistry>;

/** The addon types of this agent. Each is set up once, when it is first needed. */
export function createTypeRegistry(loaders: TypeLoaders, allowed: readonly string[], services: AgentServices) {
  const loaded = new Map<string, Promise<LoadedType>>();

  function load(type: string, cluster: string): Promise<LoadedType> {
    const loader = Object.hasOwn(loaders, type) ? loaders[type] : undefined;
    if (!loader)
      throw new PlanError("UnknownType", `This agent doesn't know the addon type ${type}; upgrade the agent`);
    if (!allowed.includes(type)) {
      const command = `spokewise enroll ${cluster} --spoke-context CONTEXT --allow ${[...allowed, type].join(",")}`;
      throw new PlanError(
        "TypeNotAllowed",
        `This cluster doesn't allow ${type} addons. To allow them, run: ${command}`,
      );
    }
    // The hub has checked each spec against its type's schema.
    const setUp = ({ addonType }: { addonType: AddonType }) => ({
      ...addonType,
      start: addonType.setUp(services) as StartAddon<unknown>,
    });
    const ready = loaded.get(type) ?? loader().then(setUp);
    loaded.set(type, ready);
    return ready;
  }

  return {
    load,
    /** Sets up each type that has stored something, since it may have work that outlives its addons. */
    async resume(cluster: string): Promise<void> {
      const inUse = allowed.filter((type) => Object.hasOwn(loaders, type) && services.store.hasAny(`${type}.`));
      await Promise.all(inUse.map((type) => load(type, cluster)));
    },
  };
}
