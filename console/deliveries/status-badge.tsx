import { Ban, Check, Clock, RotateCw, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Delivery } from "waybill/client";
import { Badge, type BadgeLook } from "../ui/badge.js";

export const STATUS_LOOKS: Record<Delivery["status"], BadgeLook> = {
  succeeded: { label: "Succeeded", tone: "good", icon: Check },
  pending: { label: "Pending", tone: "info", icon: Clock },
  failed: { label: "Failed", tone: "bad", icon: X },
  cancelled: { label: "Cancelled", icon: Ban },
};

export function StatusBadge({
  delivery: { status, attempt_count: attempts },
}: {
  delivery: Delivery;
}): ReactNode {
  const isRetrying = status === "pending" && attempts > 0;
  return <Badge {...STATUS_LOOKS[status]} {...(isRetrying && { tone: "warn", icon: RotateCw })} />;
}
