import { type ReactNode, useEffect, useRef } from "react";
import { branding } from "../theme/branding.js";
import "./page.css";

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · ${branding.name}`;
  }, [title]);
}

interface PageProps {
  title: string;
  /** A link to the page above. */
  parent?: ReactNode;
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({
  title,
  parent,
  badge,
  description,
  actions,
  children,
}: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  usePageTitle(title);
  useEffect(() => {
    // The link that led here has gone with its page. A frame takes no focus from its host.
    const isFocusLost = document.hasFocus() && document.activeElement === document.body;
    if (isFocusLost && navigator.userActivation.isActive)
      heading.current?.focus({ preventScroll: true });
  }, []);

  return (
    <div className="stack">
      <div className="page-head">
        {parent && <div className="page-parent">{parent}</div>}
        <div className="page-title">
          <div className="row">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {badge}
          </div>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}
