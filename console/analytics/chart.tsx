import { type PointerEvent, type ReactNode, useState } from "react";
import { Card } from "../ui/card.js";
import { Segments } from "../ui/choices.js";
import { Table } from "../ui/table.js";
import { Bars, Lines } from "./marks.js";
import { type Point, roundTop, type Series } from "./plot.js";
import "./chart.css";

const VIEWS = [
  { value: "chart", label: "Chart" },
  { value: "table", label: "Table" },
];

interface ChartProps<Row> {
  title: string;
  shape: "bars" | "lines";
  points: Point<Row>[];
  series: Series<Row>[];
  format(value: number): string;
  formatAxis?(value: number): string;
  /** The top of the scale, where it does not follow from the values. */
  top?: number;
}

function shown<Row>(
  { format }: ChartProps<Row>,
  { valueIn }: Series<Row>,
  { row }: Point<Row>,
): string {
  const value = valueIn(row);
  return value === null ? "–" : format(value);
}

function highest<Row>({ shape, points, series }: ChartProps<Row>): number {
  const heights = points.map(({ row }) => {
    const values = series.map(({ valueIn }) => valueIn(row) ?? 0);
    return shape === "bars" ? values.reduce((sum, value) => sum + value) : Math.max(...values);
  });
  return Math.max(...heights);
}

function Tooltip<Row>({ chart, index }: { chart: ChartProps<Row>; index: number }): ReactNode {
  const point = chart.points[index];
  const place = (index + 0.5) / chart.points.length;
  if (!point) return null;
  return (
    <div
      className="chart-cursor"
      style={{ left: `${place * 100}%` }}
      data-side={place > 0.5 ? "left" : "right"}
    >
      <div>
        <strong>{point.label}</strong>
        {chart.series.map((series) => (
          <span key={series.name} className="chart-key" data-tone={series.tone}>
            {series.name} <b>{shown(chart, series, point)}</b>
          </span>
        ))}
      </div>
    </div>
  );
}

function Plot<Row>(chart: ChartProps<Row>): ReactNode {
  const { title, shape, points, series, format, formatAxis = format } = chart;
  const [pointed, setPointed] = useState<number>();
  const top = chart.top ?? roundTop(highest(chart));
  const Marks = shape === "bars" ? Bars : Lines;
  const step = Math.ceil(points.length / 5);

  function point({ currentTarget, clientX }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(Math.floor(((clientX - left) / width) * points.length));
  }

  return (
    <div
      className="chart"
      role="img"
      aria-label={`${title} over time. The table view has the values.`}
    >
      <div className="chart-scale">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{formatAxis(value)}</span>
        ))}
      </div>
      <div
        className="chart-plot"
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        <Marks points={points} series={series} top={top} />
        {pointed !== undefined && <Tooltip chart={chart} index={pointed} />}
      </div>
      <div className="chart-ticks">
        {points.map(({ key, tick }, index) => (
          <span key={key}>{index % step === Math.floor(step / 2) && tick}</span>
        ))}
      </div>
      <div className="chart-legend row">
        {series.map(({ name, tone }) => (
          <span key={name} className="chart-key" data-tone={tone}>
            {name}
          </span>
        ))}
      </div>
    </div>
  );
}

export function Chart<Row>(chart: ChartProps<Row>): ReactNode {
  const [view, setView] = useState("chart");
  const { title, points, series } = chart;
  const values = series.map((one) => ({
    title: one.name,
    align: "end" as const,
    cell: (point: Point<Row>) => shown(chart, one, point),
  }));
  return (
    <Card
      title={title}
      action={<Segments label={`${title} view`} options={VIEWS} value={view} onChange={setView} />}
    >
      {view === "chart" ? (
        <Plot {...chart} />
      ) : (
        <Table
          label={title}
          isScrolling
          rows={points.toReversed()}
          keyOf={({ key }) => key}
          columns={[{ title: "Period", cell: ({ label }) => label }, ...values]}
        />
      )}
    </Card>
  );
}
