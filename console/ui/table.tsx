import type { ReactNode } from "react";
import "./table.css";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** A CSS width. Columns without one share what is left. */
  width?: string;
  align?: "end";
  /** For a column of buttons, which needs no visible heading. */
  isUntitled?: boolean;
  /** Where it goes when a row is folded for a phone: the first line's ends, or nowhere. */
  folded?: "lead" | "trail" | "hidden" | "labelled";
}

interface TableProps<Row> {
  label: string;
  columns: readonly (Column<Row> | false)[];
  rows: readonly Row[];
  keyOf(row: Row): string;
  /** Keeps a long table as high as a chart. */
  isScrolling?: boolean;
}

/** A link with the class `row-link` makes its whole row a target. */
export function Table<Row>({
  label,
  columns,
  rows,
  keyOf,
  isScrolling,
}: TableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  const folds = shown.some(({ folded }) => folded);
  const scrolling = isScrolling && { tabIndex: 0, role: "group", "aria-label": label };
  return (
    <div className={folds ? "table folding" : "table"} {...scrolling}>
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, width, align, isUntitled }) => (
              <th key={title} scope="col" style={{ width }} data-align={align}>
                <span className={isUntitled ? "visually-hidden" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ title, cell, align, folded }) => (
                <td key={title} data-align={align} data-folded={folded} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
