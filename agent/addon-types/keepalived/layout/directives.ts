// keepalived runs as root on the node's network, so only what is listed here gets into its configuration.
import { truncate } from "../../../../shared/errors.ts";

export const MAX_ANNOTATION_LENGTH = 4096;
const MAX_PROBLEMS = 5;

export const quoted = (text: string) => JSON.stringify(truncate(text, 60));

interface ValueType {
  expected: string;
  accepts(value: string): boolean;
}

const bare: ValueType = { expected: '""', accepts: (value) => value === "" };
const boolean: ValueType = {
  expected: '"", "true" or "false"',
  accepts: (value) => /^(true|false|on|off|yes|no|)$/.test(value),
};
const whole = (min: number, max: number): ValueType => ({
  expected: `a whole number from ${min} to ${max}`,
  accepts: (value) => /^(0|[1-9]\d*)$/.test(value) && Number(value) >= min && Number(value) <= max,
});

export const LONGEST_V3_INTERVAL = 40.95;
export const INTERVALS: Record<2 | 3, ValueType> = {
  2: whole(1, 255),
  3: {
    expected: `from 0.1 to ${LONGEST_V3_INTERVAL}, in hundredths`,
    accepts: (value) => /^\d+(\.\d\d?)?$/.test(value) && Number(value) >= 0.1 && Number(value) <= LONGEST_V3_INTERVAL,
  },
};

const OF_SERVICES = new Map<string, ValueType>([
  ["nopreempt", bare],
  ["preempt", bare],
  ["track_src_ip", bare],
  ["lower_prio_no_advert", boolean],
  ["higher_prio_send_advert", boolean],
  ["skip_check_adv_addr", boolean],
  ["priority", whole(1, 254)],
  ["preempt_delay", whole(0, 1000)],
  ["garp_master_delay", whole(0, 300)],
  ["garp_master_repeat", whole(1, 20)],
  ["garp_master_refresh", whole(0, 3600)],
  ["garp_master_refresh_repeat", whole(1, 20)],
  ["garp_lower_prio_delay", whole(0, 300)],
  ["garp_lower_prio_repeat", whole(0, 20)],
]);

export const isServiceDirective = (key: string) => key === "advert_int" || OF_SERVICES.has(key);

function parseObject(annotation: string): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(annotation);
    return parsed && typeof parsed === "object" && !Array.isArray(parsed) ? { ...parsed } : undefined;
  } catch {
    return undefined;
  }
}

/** The lines that a Service's `verbatimconfig` gives, and what is wrong with the rest of it. */
export function readServiceDirectives(annotation: string, { version, spread }: { version: 2 | 3; spread: boolean }) {
  const result = { directives: [] as string[], interval: undefined as number | undefined, problems: [] as string[] };
  if (annotation.length > MAX_ANNOTATION_LENGTH)
    return { ...result, problems: [`it is longer than ${MAX_ANNOTATION_LENGTH} characters`] };
  const entries = annotation.trim() === "" ? {} : parseObject(annotation);
  if (!entries) return { ...result, problems: ["it is not a JSON object"] };

  function objectionTo(key: string, value: unknown): string | undefined {
    const type = key === "advert_int" ? INTERVALS[version] : OF_SERVICES.get(key);
    if (!type) return `${quoted(key)} is not a directive that a Service may set`;
    if (typeof value !== "string") return `the value of ${key} must be in quotes`;
    if (!type.accepts(value)) return `${key} must be ${type.expected}, not ${quoted(value)}`;
    if (key === "priority" && spread) return "priority can't be set with spreadvips";
    return key.startsWith("preempt") && entries?.nopreempt === "" ? `${key} can't be set with nopreempt` : undefined;
  }

  for (const key of Object.keys(entries).sort()) {
    const objection = objectionTo(key, entries[key]);
    if (objection) result.problems.push(objection);
    else if (key === "advert_int") result.interval = Number(entries[key]);
    else result.directives.push(`${key} ${String(entries[key])}`.trim());
  }
  return { ...result, problems: result.problems.slice(0, MAX_PROBLEMS) };
}

const OF_GROUPS = [
  /^(router_id|random_seed|log_unknown_vrids|dynamic_interfaces|max_auto_priority|min_auto_priority_delay)$/,
  /^(notification_email_from|no_email_faults|smtp_(server|helo_name|connect_timeout|alert|alert_vrrp))$/,
  /^vrrp_(garp_\w+|gna_interval|min_garp|lower_prio_no_advert|higher_prio_send_advert|down_timer_adverts)$/,
  /^vrrp_(version|mcast_group[46]|check_unicast_src|skip_check_adv_addr|startup_delay)$/,
  /^vrrp_(priority|rt_priority|rlimit_rttime|no_swap|cpu_affinity|rx_bufs_\w+|netlink_\w+)$/,
];
/** These only name firewall chains, of which members make none. Debian's keepalived would refuse the first two. */
const WITHOUT_EFFECT = /^(vrrp_iptables|vrrp_ipsets|nftables\w*)$/;

/** The lines that a group's `verbatimConfig` gives. Throws on any that is refused. Members check the values. */
export function readGroupDirectives(verbatimConfig: Record<string, string>): string[] {
  const lines = Object.entries(verbatimConfig).map((entry) => entry.join(" ").trim());
  return lines.sort().flatMap((line) => {
    const [keyword = "", ...values] = line.split(/ +/);
    if (line.length > 256 || /[^\w .:@+-]/.test(line))
      throw new Error(`${quoted(line)} must be one line of up to 256 letters, digits, spaces and _.:@+-`);
    if (WITHOUT_EFFECT.test(keyword)) return [];
    if (!OF_GROUPS.some((allowed) => allowed.test(keyword)))
      throw new Error(`${quoted(keyword)} is not a directive that a group may set`);
    return [keyword, ...values].join(" ");
  });
}
