import type { ReactNode } from "react";
import type { Point, Series } from "./plot.js";

interface MarksProps<Row> {
  points: Point<Row>[];
  series: Series<Row>[];
  top: number;
}

export function Bars<Row>({ points, series, top }: MarksProps<Row>): ReactNode {
  return points.map(({ key, row }) => (
    <div key={key} className="chart-bar">
      {series.map(({ name, tone, valueIn }) => {
        const value = valueIn(row) ?? 0;
        return (
          value > 0 && (
            <div key={name} data-tone={tone} style={{ height: `${(100 * value) / top}%` }} />
          )
        );
      })}
    </div>
  ));
}

export function Lines<Row>({ points, series, top }: MarksProps<Row>): ReactNode {
  return (
    <svg viewBox={`0 0 ${points.length} 100`} preserveAspectRatio="none" aria-hidden="true">
      {series.map(({ name, tone, valueIn }) => {
        const places = points.map(({ row }, index) => {
          const value = valueIn(row);
          return value === null ? null : `${index + 0.5} ${100 - (100 * value) / top}`;
        });
        const line = places.map(
          (place, index) => place && `${places[index - 1] ? "L" : "M"}${place}`,
        );
        // A value between two gaps has no line, so it gets a dot.
        const dots = places.map((place, index) =>
          place && !places[index - 1] && !places[index + 1] ? `M${place}h0` : "",
        );
        return (
          <g key={name} data-tone={tone}>
            <path d={line.join("")} strokeWidth={2} />
            <path d={dots.join("")} strokeWidth={6} />
          </g>
        );
      })}
    </svg>
  );
}
