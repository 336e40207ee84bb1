import { Graph, layout } from '@dagrejs/dagre';

export const NODE = { width: 226, height: 84 };
/** A layout of more would hold the page up, and nobody could follow its lines. */
const MOST_NODES = 120;
const MOST_EDGES = 400;

export interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** The top left corner of each criterion that is drawn. The others are only listed. */
  places: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const last = points[i - 1];
      if (!last) return `M${x} ${y}`;
      const middle = (last.x + x) / 2;
      return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`;
    })
    .join('');
}

/** Left to right, with each criterion after those that it depends on. */
export function drawingOf(criteria: [id: string, dependsOn: string[]][]): Drawing {
  // Dagre keeps nodes in a plain object, so it is given numbers and never a user's id.
  const keys = new Map(criteria.map(([id], i) => [id, String(i)]));
  const links = criteria.flatMap(([to, needs]) =>
    needs.filter((from) => keys.has(from)).map((from) => ({ from, to })),
  );
  if (links.length === 0 || links.length > MOST_EDGES || criteria.length > MOST_NODES)
    return { width: 0, height: 0, places: new Map(), edges: [] };
  const keyOf = (id: string): string => keys.get(id) ?? '';
  const graph = new Graph().setGraph({
    rankdir: 'LR',
    nodesep: 14,
    ranksep: 64,
    edgesep: 0,
    align: 'DL',
  });
  // Dagre begins its ordering from the last node, and does better from the Seed's first.
  for (const key of [...keys.values()].reverse()) graph.setNode(key, { ...NODE });
  for (const { from, to } of links.toReversed()) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);
  const centre = (id: string): Point => graph.node(keyOf(id)) as Point;
  const beside = ({ x, y }: Point, side: number): Point => ({ x: x + (side * NODE.width) / 2, y });
  const columns = new Set(criteria.map(([id]) => centre(id).x));
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    width,
    height,
    places: new Map(
      criteria.map(([id]) => [
        id,
        { x: beside(centre(id), -1).x, y: centre(id).y - NODE.height / 2 },
      ]),
    ),
    edges: links.map(({ from, to }) => {
      const { points } = graph.edge(keyOf(from), keyOf(to)) as { points: Point[] };
      // A long edge runs straight through the gap that was left for it in each column.
      const gaps = points
        .slice(1, -1)
        .filter(({ x }) => columns.has(x))
        .flatMap((gap) => [beside(gap, -1), beside(gap, 1)]);
      return {
        from,
        to,
        path: curveThrough([beside(centre(from), 1), ...gaps, beside(centre(to), -1)]),
      };
    }),
  };
}
