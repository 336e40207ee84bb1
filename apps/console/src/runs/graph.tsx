import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { plural } from '#common';
import type { CriterionReport, RunReport } from '#contracts';
import { Badge } from '../ui/badge';
import { Card } from '../ui/layout';
import { Empty } from '../ui/states';
import { drawingOf, NODE, type Point } from './graph-layout';
import { criterionStanding, evidencePath } from './standing';

function Node({
  run,
  criterion,
  place,
}: {
  run: RunReport;
  criterion: CriterionReport;
  place?: Point;
}): ReactNode {
  const { id, description, attempts, depends_on } = criterion;
  const standing = criterionStanding(run, criterion);
  const after = depends_on.length > 0 ? `After ${depends_on.join(', ')}` : '';
  return (
    <li style={place && { position: 'absolute', left: place.x, top: place.y, ...NODE }}>
      <Link
        href={evidencePath(run.run_id, id)}
        className={`node ${standing.tone}`}
        title={description}
      >
        <span className="node-head">
          <code className="grow clipped">{id}</code>
          {attempts > 1 && (
            <span className="small muted" title={plural(attempts, 'attempt')}>
              ×{attempts}
            </span>
          )}
          <Badge {...standing} />
        </span>
        <span className="node-text" dir="auto">
          {description}
        </span>
        {after && <span className={place ? 'unseen' : 'small muted clipped'}>{after}</span>}
      </Link>
    </li>
  );
}

export function DependencyGraph({ run }: { run: RunReport }): ReactNode {
  // A live run brings a new report every moment, and its shape seldom changes.
  const shape = JSON.stringify(run.criteria.map(({ id, depends_on }) => [id, depends_on]));
  const { width, height, places, edges } = useMemo(
    () => drawingOf(JSON.parse(shape) as [string, string[]][]),
    [shape],
  );
  const landed = new Set(
    run.criteria.filter(({ phase }) => phase === 'landed').map(({ id }) => id),
  );
  const nodes = run.criteria.map((criterion) => (
    <Node key={criterion.id} run={run} criterion={criterion} place={places.get(criterion.id)} />
  ));
  const isFlat =
    run.criteria.length > 1 && run.criteria.every(({ depends_on }) => depends_on.length === 0);
  return (
    <Card
      title="Dependency graph"
      flush
      aside={isFlat && <span className="small muted">No criterion waits for another</span>}
    >
      {nodes.length === 0 ? (
        <Empty icon="file" title="No criteria yet">
          They come with the Seed, when the interview ends.
        </Empty>
      ) : (
        <div className="graph">
          {edges.length === 0 ? (
            <ul className="node-grid">{nodes}</ul>
          ) : (
            <div className="drawing" style={{ width, height }}>
              <svg width={width} height={height} aria-hidden>
                {edges.map(({ from, path }) => (
                  <path
                    key={path}
                    d={`${path}m-6 -4 6 4 -6 4`}
                    className={landed.has(from) ? 'met' : undefined}
                  />
                ))}
              </svg>
              <ul>{nodes}</ul>
            </div>
          )}
        </div>
      )}
    </Card>
  );
}
