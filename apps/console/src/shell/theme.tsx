import { type ReactNode, useState } from 'react';
import { Button } from '../ui/controls';

const KEY = 'proofloop.theme';
const THEMES = {
  system: { icon: 'screen', next: 'light' },
  light: { icon: 'sun', next: 'dark' },
  dark: { icon: 'moon', next: 'system' },
} as const;
type Theme = keyof typeof THEMES;

function storedTheme(): Theme {
  const stored = localStorage.getItem(KEY);
  return stored === 'light' || stored === 'dark' ? stored : 'system';
}

export function applyTheme(): void {
  document.documentElement.dataset.theme = storedTheme();
}

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(storedTheme);
  const { icon, next } = THEMES[theme];
  const change = (): void => {
    localStorage.setItem(KEY, next);
    applyTheme();
    setTheme(next);
  };
  return <Button kind="quiet" icon={icon} title={`Theme: ${theme}`} onClick={change} />;
}
