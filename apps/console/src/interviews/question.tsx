import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { InterviewQuestion } from '#contracts';
import { DIMENSION_NAMES } from '#interview';
import { Button } from '../ui/controls';

interface QuestionProps {
  question: InterviewQuestion;
  busy: boolean;
  onAnswer: (text: string) => void;
  onDefer: () => void;
}

export function QuestionLabel({
  question: { round, dimension },
}: {
  question: InterviewQuestion;
}): ReactNode {
  return (
    <h3>
      Question {round} · {DIMENSION_NAMES[dimension]}
    </h3>
  );
}

export function Question({ question, busy, onAnswer, onDefer }: QuestionProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [picked, setPicked] = useState<string[]>([]);
  const text = [...question.suggestions.filter((one) => picked.includes(one)), typed.trim()]
    .filter(Boolean)
    .join('; ');
  const toggle = (one: string): void =>
    setPicked(picked.includes(one) ? picked.filter((other) => other !== one) : [...picked, one]);
  const send = (): void => {
    if (text && !busy) onAnswer(text);
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    // Enter also ends a word in an input method for Korean, Japanese or Chinese.
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  };
  return (
    <form
      className="card asking"
      aria-label={`Question ${question.round}`}
      onSubmit={(event) => {
        event.preventDefault();
        send();
      }}
    >
      <div className="card-body stack">
        <div className="stack tight">
          <QuestionLabel question={question} />
          <h2 id="question" className="prose" dir="auto">
            {question.text}
          </h2>
        </div>
        <div className="stack tight" role="group" aria-label="Suggested answers">
          {question.suggestions.map((one, i) => (
            <label key={i} className="suggestion">
              <input
                type="checkbox"
                checked={picked.includes(one)}
                onChange={() => toggle(one)}
                onKeyDown={sendOnEnter}
              />
              <span dir="auto">{one}</span>
            </label>
          ))}
        </div>
        <textarea
          aria-label="Your answer"
          aria-describedby="question"
          placeholder="Or say it in your own words"
          rows={2}
          dir="auto"
          autoFocus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={sendOnEnter}
        />
      </div>
      <footer className="row">
        <span className="grow small muted">
          <kbd>Enter</kbd> sends. Answers go to a model, so give no secret.
        </span>
        <Button disabled={busy} onClick={onDefer}>
          Decide later
        </Button>
        <Button type="submit" kind="primary" busy={busy} disabled={!text}>
          Answer
        </Button>
      </footer>
    </form>
  );
}
