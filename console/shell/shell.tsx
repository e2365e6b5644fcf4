import { Link, type LinkProps } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { AccountMenu } from "./account-menu.js";
import { BrandMark } from "./brand-mark.js";
import "./shell.css";

export interface NavItem {
  to: LinkProps["to"];
  label: string;
  icon: LucideIcon;
}

interface ShellProps {
  /** Whose pages these are. */
  scope: ReactNode;
  items: readonly NavItem[];
  children: ReactNode;
}

export function Shell({ scope, items, children }: ShellProps): ReactNode {
  const main = useRef<HTMLElement>(null);

  return (
    <div className="shell">
      <header className="shell-bar">
        <button type="button" className="button skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <BrandMark />
        <div className="scope">{scope}</div>
        <nav aria-label="Main">
          {items.map(({ to, label, icon: Icon }) => (
            <Link key={to} to={to} className="nav-item">
              <Icon />
              {label}
            </Link>
          ))}
        </nav>
        <AccountMenu />
      </header>
      <main ref={main} className="page-body" tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
