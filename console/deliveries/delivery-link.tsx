import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";

interface DeliveryLinkProps {
  id: string;
  className: string;
  children: ReactNode;
}

/** Opens a delivery's drawer over whichever page it is on. */
export function DeliveryLink({ id, ...rest }: DeliveryLinkProps): ReactNode {
  return (
    <Link
      to="."
      search={(search: object) => ({ ...search, delivery: id })}
      resetScroll={false}
      preload={false}
      {...rest}
    />
  );
}
