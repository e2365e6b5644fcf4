import { Outlet } from "@tanstack/react-router";
import {
  BookOpen,
  Building2,
  FileSignature,
  Gauge,
  Inbox,
  KeyRound,
  Library,
  ScrollText,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { type NavItem, Shell } from "./shell.js";

const ITEMS: NavItem[] = [
  { to: "/overview", label: "Overview", icon: Gauge },
  { to: "/tenants", label: "Tenants", icon: Building2 },
  { to: "/event-types", label: "Event types", icon: Library },
  { to: "/rejected", label: "Rejected events", icon: Inbox },
  { to: "/profiles", label: "Wire profiles", icon: FileSignature },
  { to: "/keys", label: "Keys", icon: KeyRound },
  { to: "/audit", label: "Audit log", icon: ScrollText },
  { to: "/operations", label: "Operations", icon: Wrench },
  { to: "/reference", label: "API reference", icon: BookOpen },
];

export function OperatorLayout(): ReactNode {
  return (
    <Shell scope="Platform" items={ITEMS}>
      <Outlet />
    </Shell>
  );
}
