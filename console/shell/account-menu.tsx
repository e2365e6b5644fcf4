import { useMutation } from "@tanstack/react-query";
import { ChevronsUpDown, CircleUserRound, LogOut, Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "../api/errors.js";
import { signOut } from "../session/sign-in.js";
import { sessionState } from "../session/state.js";
import { capitalised } from "../text/format.js";
import { chooseTheme } from "../theme/theme.js";
import { Menu } from "../ui/menu.js";
import { notify } from "../ui/toasts.js";

export function AccountMenu(): ReactNode {
  const role = capitalised(sessionState().session?.role ?? "");
  const leave = useMutation({
    mutationFn: signOut,
    onError: (error) => notify(`You are not signed out. ${messageOf(error)}`),
  });
  return (
    <Menu
      trigger={
        <button type="button" className="account nav-item" aria-label={`Account: ${role}`}>
          <CircleUserRound />
          <span>{role}</span>
          <ChevronsUpDown />
        </button>
      }
      items={[
        { label: "Light theme", icon: Sun, onSelect: () => chooseTheme("light") },
        { label: "Dark theme", icon: Moon, onSelect: () => chooseTheme("dark") },
        { label: "System theme", icon: Monitor, onSelect: () => chooseTheme("system") },
        { label: "Sign out", icon: LogOut, onSelect: () => leave.mutate() },
      ]}
    />
  );
}
