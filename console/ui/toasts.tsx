import { Toast } from "@base-ui/react/toast";
import type { ReactNode } from "react";
import "./toasts.css";

const manager = Toast.createToastManager();

/** Confirms what has just been done. Anything that must be read belongs on the page instead. */
export function notify(description: string): void {
  manager.add({ description });
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root key={toast.id} toast={toast} className="toast" aria-label="Notification">
      <Toast.Description />
    </Toast.Root>
  ));
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager} limit={1} timeout={4000}>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
