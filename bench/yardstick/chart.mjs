// Draws docs/performance.svg, or the file that is named, from the yardstick's latest results.
import { writeFileSync } from "node:fs";
import { readResults } from "./results.mjs";
import { SCENARIOS } from "./scenarios.mjs";

const SERIES = {
  sqlite: "Waybill on SQLite",
  postgres: "Waybill on PostgreSQL",
  baseline: "Baseline",
};
const [WIDTH, LEFT, LONGEST_BAR, TOP, BAR, GROUP] = [760, 250, 370, 76, 19, 76];

// It paints its own background, so it stays readable where the page's theme is not the system's.
const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .strong { font-weight: 600 } .quiet { font-size: 12px; fill: #59636e } .paper { fill: #fff }
  .sqlite { fill: #0969da } .postgres { fill: #d4760a } .baseline { fill: #9aa4af }
  @media (prefers-color-scheme: dark) {
    text { fill: #f0f6fc } .quiet { fill: #9198a1 } .paper { fill: #0d1117 }
    .sqlite { fill: #4493f8 } .postgres { fill: #f0a04b } .baseline { fill: #656c76 }
  }`;

const results = readResults();
const names = Object.keys(SCENARIOS);
const missing = names.filter((name) => !results[name]?.sqlite || !results[name]?.postgres);
if (missing.length > 0) {
  console.error(`Some results are missing. Run: npm run bench -- ${missing.join(" ")}`);
  process.exit(1);
}

const ratios = names.flatMap((name) => Object.values(results[name]).map(({ ratio }) => ratio));
const unitWidth = LONGEST_BAR / Math.max(1, ...ratios);
const figure = (value, unit) =>
  value.toLocaleString("en", { maximumSignificantDigits: unit === "/s" ? 3 : 2 }) + unit;
const text = (x, y, style, content) => `<text x="${x}" y="${y}" class="${style}">${content}</text>`;
const box = (x, y, width, style) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR - 4}" rx="2" class="${style}"/>`;

function group(name, index) {
  const { sqlite, postgres } = results[name];
  const top = TOP + index * GROUP;
  const ours = ({ ratio, waybill, unit }) => [
    ratio,
    `${ratio.toFixed(1)}× · ${figure(waybill, unit)}`,
  ];
  // Each store had a baseline of its own beside it.
  const baseline = [1, figure((sqlite.baseline + postgres.baseline) / 2, sqlite.unit)];
  const bars = Object.entries({ sqlite: ours(sqlite), postgres: ours(postgres), baseline });
  return [
    text(20, top + 22, "strong", name),
    text(20, top + 39, "quiet", SCENARIOS[name].about),
    ...bars.flatMap(([series, [ratio, label]], row) => {
      const [y, width] = [top + row * BAR, Math.round(ratio * unitWidth)];
      return [box(LEFT, y, width, series), text(LEFT + width + 6, y + 12, "quiet", label)];
    }),
  ];
}

const title = "Speed beside the baseline: deliveries a second, and latency. Longer is better.";
const height = TOP + names.length * GROUP;
const lines = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
  `<title>${title}</title>`,
  `<style>${STYLE}\n</style>`,
  `<rect width="${WIDTH}" height="${height}" rx="8" class="paper"/>`,
  text(20, 28, "strong", title),
  ...Object.entries(SERIES).flatMap(([series, label], index) => [
    box(20 + index * 190, 41, BAR - 4, series),
    text(42 + index * 190, 53, "quiet", label),
  ]),
  ...names.flatMap(group),
  "</svg>\n",
];
writeFileSync(
  process.argv[2] ?? new URL("../../docs/performance.svg", import.meta.url),
  lines.join("\n"),
);
