// What programs have done, by their own metrics and the API server's audit log.
import { readFileSync } from "node:fs";
import { events } from "../../shared/kube/resources.ts";
import { until } from "./objects.ts";

/** The sum of a metric's series whose line matches `labels`. */
export async function metric(program, name, labels = /./) {
  const page = await (await fetch(`${program.url}/metrics`)).text();
  const lines = page.split("\n").filter((line) => /^\w+/.exec(line)?.[0] === name && labels.test(line));
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** Every write that the hub or an agent has asked of a cluster with `auditLog`, leases aside, refused ones too. A dry run is a "check". */
export function writesTo(cluster) {
  const lines = readFileSync(cluster.auditLog, "utf8").split("\n").slice(0, -1);
  return lines
    .map((line) => JSON.parse(line))
    .filter(
      ({ user, objectRef }) =>
        user.username.startsWith("system:serviceaccount:spokewise-") && objectRef?.resource !== "leases",
    )
    .map(
      ({ verb, objectRef, requestURI }) =>
        `${requestURI.includes("dryRun=All") ? "check" : verb} ${objectRef.resource}${objectRef.subresource ? `/${objectRef.subresource}` : ""} ${objectRef.name}`,
    );
}

/** Waits for an Event about a hub object, and returns its message. */
export async function untilEvent(hub, name, reason) {
  const fieldSelector = `involvedObject.name=${name},reason=${reason}`;
  const found = await until(`an Event ${reason} about ${name}`, async () =>
    (await hub.kube.list(events, { fieldSelector })).at(-1),
  );
  return found.message;
}
