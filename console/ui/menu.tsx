import { Menu as Base } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import "./menu.css";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  isDangerous?: boolean;
  onSelect(): void;
}

export function Menu({
  trigger,
  items,
}: {
  trigger: ReactElement;
  items: (MenuItem | false)[];
}): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={6}>
          <Base.Popup className="menu">
            {items
              .filter((item) => item !== false)
              .map(({ label, icon: Icon, isDangerous, onSelect }) => (
                <Base.Item
                  key={label}
                  className="menu-item"
                  data-tone={isDangerous ? "bad" : undefined}
                  onClick={onSelect}
                >
                  <Icon />
                  {label}
                </Base.Item>
              ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
