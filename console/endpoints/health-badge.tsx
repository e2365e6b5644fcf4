import { Check, Minus, Pause, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Endpoint, EndpointHealth } from "waybill/client";
import { Badge, type BadgeLook } from "../ui/badge.js";

const LOOKS: Record<EndpointHealth["state"], BadgeLook> = {
  healthy: { label: "Healthy", tone: "good", icon: Check },
  degraded: { label: "Degraded", tone: "warn", icon: TriangleAlert },
  failing: { label: "Failing", tone: "bad", icon: X },
  idle: { label: "Idle", icon: Minus },
  disabled: { label: "Disabled", icon: Pause },
};

export function HealthBadge({
  endpoint,
  health,
}: {
  endpoint: Endpoint;
  health: EndpointHealth | undefined;
}): ReactNode {
  const state = endpoint.enabled ? health?.state : "disabled";
  return state && <Badge {...LOOKS[state]} />;
}
