export interface RouterIDRules {
  /** An instance that has one of these must give it up. */
  forbidden: number[];
  /** What new instances may take, best first. */
  candidates: number[];
}

export interface Applicant {
  name: string;
  /** The instances that carried its addresses until now. */
  predecessors: string[];
}

/** IDs by instance, in the applicants' order of precedence. Those for which none is left are missing. */
export function assignRouterIDs(applicants: Applicant[], before: Record<string, number>, rules: RouterIDRules) {
  const assigned = new Map<string, number>();
  const unavailable = new Set(rules.forbidden);

  function offer(choices: (applicant: Applicant) => (number | undefined)[]): void {
    for (const applicant of applicants) {
      if (assigned.has(applicant.name)) continue;
      const id = choices(applicant).find((choice = 0) => choice >= 1 && choice <= 255 && !unavailable.has(choice));
      if (id === undefined) continue;
      assigned.set(applicant.name, id);
      unavailable.add(id);
    }
  }

  offer(({ name }) => [before[name]]);
  // keepalived knows an instance by its ID, so with its predecessor's the address doesn't leave the node.
  offer(({ predecessors }) => predecessors.map((name) => before[name]));
  offer(() => rules.candidates);
  return assigned;
}
