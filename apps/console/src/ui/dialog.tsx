import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { Button } from './controls';
import type { IconName } from './icon';
import { Failure } from './states';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: (close: () => void) => ReactNode;
}

/** The browser's own modal, which holds the focus, closes on Escape and gives the focus back. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className={wide ? 'wide' : undefined}
      aria-labelledby={heading}
      onClose={onClose}
    >
      <div className="stack">
        <h2 id={heading}>{title}</h2>
        {children(() => dialog.current?.close())}
      </div>
    </dialog>
  );
}

interface ActionProps {
  label: string;
  title: string;
  /** The words on the button that does it. */
  confirm: string;
  kind?: 'primary' | 'danger';
  icon?: IconName;
  act: (form: FormData) => Promise<unknown>;
  children: ReactNode;
}

/** A button that asks before it acts. A refusal is shown in the form, and what was typed stays. */
export function Action({
  label,
  title,
  confirm,
  kind,
  icon,
  act,
  children,
}: ActionProps): ReactNode {
  const [open, setOpen] = useState(false);
  const { mutate, reset, error, isPending } = useMutation({ mutationFn: act });
  const onClose = (): void => {
    setOpen(false);
    reset();
  };
  return (
    <>
      <Button kind={kind} icon={icon} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title} onClose={onClose}>
          {(close) => (
            <form
              className="stack"
              onSubmit={(event) => {
                event.preventDefault();
                mutate(new FormData(event.currentTarget), { onSuccess: close });
              }}
            >
              {children}
              <Failure error={error} />
              <footer className="row">
                <Button onClick={close}>Back</Button>
                <Button type="submit" kind={kind ?? 'primary'} busy={isPending}>
                  {confirm}
                </Button>
              </footer>
            </form>
          )}
        </Dialog>
      )}
    </>
  );
}
