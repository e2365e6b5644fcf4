import { Outlet } from "@tanstack/react-router";
import { BookOpen, Building2, Gauge, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { type NavItem, Shell } from "./shell.js";

const ITEMS: NavItem[] = [
  { to: "/overview", label: "Overview", icon: Gauge },
  { to: "/tenants", label: "Tenants", icon: Building2 },
  { to: "/keys", label: "Keys", icon: KeyRound },
  { to: "/reference", label: "API reference", icon: BookOpen },
];

export function OperatorLayout(): ReactNode {
  return (
    <Shell scope="Platform" items={ITEMS}>
      <Outlet />
    </Shell>
  );
}
