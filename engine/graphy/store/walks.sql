-- The walks as SQL. `verbs/steps.py` and `verbs/search.py` say the same, and a test holds the two equal.

CREATE SCHEMA walking;

CREATE VIEW walking.steps AS
WITH RECURSIVE
edges AS MATERIALIZED (SELECT src, dst, edge_type, rule, certainty, attrs FROM main.adj),
overriding(member, base) AS (
    SELECT src, dst FROM edges WHERE edge_type = 'overrides'
    UNION
    SELECT o.member, e.dst FROM overriding o JOIN edges e ON e.src = o.base AND e.edge_type = 'overrides'
),
lineage(heir, ancestor) AS (
    SELECT id, id FROM (SELECT unnest([src, dst]) AS id FROM edges WHERE edge_type = 'inherits')
    UNION
    SELECT l.heir, e.dst FROM lineage l JOIN edges e ON e.src = l.ancestor AND e.edge_type = 'inherits'
),
owners AS (SELECT dst AS member, src AS owner, rule FROM edges WHERE edge_type = 'contains' AND rule <> 'file'),
receivers AS (
    SELECT owner, owner AS receiver FROM owners
    UNION
    SELECT below.ancestor, above.ancestor FROM lineage below JOIN lineage above USING (heir)
),
uses AS (
    SELECT DISTINCT src, dst, edge_type, attrs ->> 'receiver' AS receiver FROM edges
    WHERE edge_type IN ('calls', 'references') AND dst IN (SELECT base FROM overriding) AND (attrs ->> 'exact') IS NULL
)
SELECT src, dst, edge_type, certainty FROM edges WHERE edge_type <> 'contains'
UNION
SELECT u.src, o.member, u.edge_type, 'may'
FROM uses u JOIN overriding o ON o.base = u.dst AND o.member <> o.base
WHERE u.receiver IS NULL
UNION
SELECT u.src, o.member, u.edge_type, 'may'
FROM uses u JOIN overriding o ON o.base = u.dst AND o.member <> o.base
JOIN owners w ON w.member = o.member
SEMI JOIN receivers r ON r.owner = w.owner AND r.receiver = u.receiver
UNION
SELECT u.src, o.member, u.edge_type, 'may'
FROM uses u JOIN overriding o ON o.base = u.dst AND o.member <> o.base
JOIN owners w ON w.member = o.member AND NOT regexp_matches(w.owner, '://(class|enum|interface|type)/')
UNION
SELECT e.src, w.member, 'imports', 'sure'
FROM edges e JOIN owners w ON w.owner = e.dst AND w.rule = 'constructor'
WHERE e.edge_type = 'imports' AND (e.attrs ->> 'reexport') IS NOT NULL;

CREATE MACRO walking.reach(seed, inward) AS TABLE
WITH RECURSIVE
named AS (
    SELECT id, kind, kind = 'module' AND id NOT IN (SELECT dst FROM main.adj WHERE rule = 'render') AS is_imported
    FROM main.nodes WHERE id = seed
),
steps AS MATERIALIZED (
    SELECT if(inward, dst, src) AS here, if(inward, src, dst) AS there, edge_type, certainty FROM walking.steps
),
seeds(id) AS (
    SELECT coalesce((SELECT id FROM named), error('no node has the id ' || seed || '; `graphy hunt` finds ids'))
    UNION
    SELECT a.dst FROM seeds s JOIN main.adj a ON a.src = s.id AND a.edge_type = 'contains'
    WHERE (SELECT kind FROM named) NOT IN ('func', 'method')
),
reached(id, hop, via, edge_type, certainty) USING KEY (id) AS (
    SELECT id, 0, NULL::VARCHAR, NULL::VARCHAR, 'sure' FROM seeds
    UNION ALL
    SELECT id, hop, way.via, way.edge_type, if(way.uncertain, 'may', 'sure')
    FROM (
        SELECT s.there AS id, min(r.hop) + 1 AS hop,
               min({'uncertain': 'may' IN (r.certainty, s.certainty), 'via': r.id, 'edge_type': s.edge_type}) AS way
        FROM reached r JOIN steps s ON s.here = r.id
        ANTI JOIN recurring.reached known ON known.id = s.there
        WHERE r.hop = 0 OR NOT regexp_matches(r.id, '://(module|route)/')
           OR (contains(r.id, '://module/') AND (SELECT is_imported FROM named))
           OR if(inward, s.edge_type, r.edge_type) = 'calls'
        GROUP BY s.there
    )
)
SELECT r.id, r.hop, r.via, r.edge_type, r.certainty, n.kind, n.name, n.dotted, n.corpus, n.origin, n.file, n.line, n.is_test
FROM reached r JOIN main.nodes n USING (id)
WHERE r.hop > 0
ORDER BY r.hop, r.id;

CREATE MACRO blast(seed) AS TABLE FROM walking.reach(seed, true);

CREATE MACRO descend(seed) AS TABLE FROM walking.reach(seed, false);
