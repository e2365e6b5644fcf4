import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { branding } from "../theme/branding.js";
import "./brand-mark.css";

export function BrandMark(): ReactNode {
  return (
    <div className="brand-mark">
      {branding.logo_url ? <img src={branding.logo_url} alt="" /> : <Webhook />}
      <span className="clipped">{branding.name}</span>
    </div>
  );
}
