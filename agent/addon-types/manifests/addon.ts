import type { ManifestsSpec } from "../../../shared/api/addon-types/manifests.ts";
import type { AddonType } from "../../addons/addon-type.ts";

export const addonType: AddonType<ManifestsSpec> = {
  setUp: () => () => ({ plan: ({ spec }) => ({ objects: spec.objects }) }),
};
