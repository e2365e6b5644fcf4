import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./tone.js";
import "./badge.css";

export interface BadgeLook {
  tone?: Tone;
  icon?: LucideIcon;
  label: string;
}

export function Badge({ tone = "neutral", icon: Icon, label }: BadgeLook): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {label}
    </span>
  );
}

/** Names such as event types, as a wrapping list. */
export function Tags({ names }: { names: readonly string[] }): ReactNode {
  return (
    <ul className="tags">
      {names.map((name) => (
        <li key={name}>
          <code>{name}</code>
        </li>
      ))}
    </ul>
  );
}
