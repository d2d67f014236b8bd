// Turns the samples of a run into a table and a chart.
import { quantile, rounded } from "../support/figures.ts";

/** By row: its title, and its target as a multiple of a contender's median, or as a figure of its own. */
const ROWS = {
  join: ["Agent start to first object, ms", 0.5, "OCM"],
  change1: ["1 of 10 objects changes: on the spoke, ms", 1.25, "Floor"],
  confirm1: ["… and confirmed on the hub, ms", 0.33, "OCM"],
  change10: ["All 10 change: on the spoke, ms", 0.4, "OCM"],
  confirm10: ["… and confirmed on the hub, ms", 0.45, "OCM"],
  install: ["Install 5 addons of 100 objects, ms", 2, "Floor"],
  fleet: ["One change on every cluster, ms", 2.5, "Floor"],
  repair: ["An edited object is repaired, ms", 100],
  idleRequests: ["Idle requests a minute on a spoke, 510 objects", 0],
  hubWatches: ["Hub API watches per cluster", 0],
  hubWrites: ["Idle hub API writes a minute per cluster", 0],
  resident: ["Agent RSS with 510 objects, MiB", 0.8, "OCM"],
  anonymous: ["… of which anonymous, MiB"],
};
const CHARTED = {
  join: "Agent start to first object",
  change1: "1 object changes",
  confirm1: "1 object, confirmed",
  change10: "10 objects change",
  confirm10: "10 objects, confirmed",
  install: "Install 500 objects",
  fleet: "One change, every cluster",
};
const COLOURS = ["#8c959f", "#0969da", "#bc4c00", "#e8a87c"];

const median = (samples) => samples && quantile(samples, 0.5);
const text = (value) => (Number.isFinite(value) ? rounded(value).toLocaleString("en") : "not in time");

/** `results[row][title]` are samples. Cells show the median, and with enough samples the 95th percentile. */
export function toTable(results, titles) {
  const cell = (samples) =>
    samples ? text(median(samples)) + (samples.length >= 10 ? ` / ${text(quantile(samples, 0.95))}` : "") : "";
  const lines = Object.entries(ROWS)
    .filter(([row]) => results[row])
    .map(([row, [title, limit, base]]) => {
      const reached = median(results[row].Spokewise) / (base ? median(results[row][base]) : 1);
      const outcome = `${base ? `${reached.toFixed(2)} × ${base}` : text(reached)}: ${reached <= limit ? "met" : "missed"} (≤ ${limit})`;
      return [
        title,
        ...titles.map((name) => cell(results[row][name])),
        limit === undefined || Number.isNaN(reached) ? "" : outcome,
      ];
    });
  const header = ["Workload (p50 / p95)", ...titles, "Target"];
  return [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** An SVG of the medians. Each workload has a scale of its own. */
export function toChart(results, titles) {
  const [left, span, bar] = [190, 430, 14];
  const groupHeight = titles.length * bar + 16;
  const rows = Object.entries(CHARTED).filter(([row]) => results[row]);
  const legend = titles.map(
    (title, index) =>
      `<g transform="translate(${left + index * 110} 10)"><rect width="12" height="12" fill="${COLOURS[index]}"/><text x="17" y="10">${title}</text></g>`,
  );
  const groups = rows.map(([row, label], at) => {
    const values = titles.map((title) => median(results[row][title]));
    const longest = Math.max(...values.filter(Number.isFinite));
    const bars = values.map((value, index) => {
      const width = Math.max(1, Math.round((value / longest) * span));
      return Number.isFinite(value)
        ? `<rect x="${left}" y="${index * bar}" width="${width}" height="${bar - 2}" fill="${COLOURS[index]}"/><text x="${left + width + 5}" y="${index * bar + 10}">${text(value)} ms</text>`
        : "";
    });
    return `<g transform="translate(0 ${40 + at * groupHeight})"><text x="${left - 10}" y="${groupHeight / 2 - 4}" text-anchor="end">${label}</text>${bars.join("")}</g>`;
  });
  const frame = `xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 ${40 + rows.length * groupHeight}" font-family="sans-serif" font-size="12"`;
  return [
    `<svg ${frame}><title>Median times; shorter is better</title><rect width="100%" height="100%" fill="#fff"/>`,
    ...legend,
    ...groups,
    "</svg>\n",
  ].join("\n");
}
