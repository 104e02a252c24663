-- One row of each key
SELECT * FROM input QUALIFY row_number() OVER (PARTITION BY user_id ORDER BY ts DESC) = 1 ORDER BY id
SELECT * FROM (SELECT o.*, rank() OVER (PARTITION BY o.shop ORDER BY o.qty DESC) rnk FROM input o) t WHERE t.rnk <= 3 ORDER BY id
SELECT DISTINCT shop, sum(price) OVER (PARTITION BY shop) AS total FROM input ORDER BY total DESC
SELECT DISTINCT user_id, first_value(page) OVER (PARTITION BY user_id ORDER BY ts) FROM input ORDER BY 1 LIMIT 4 OFFSET 1
SELECT DISTINCT paid, qty % 2 FROM input QUALIFY count(*) OVER (PARTITION BY page) > 15 ORDER BY 1, 2
SELECT DISTINCT ON (user_id) user_id, ts, price FROM input ORDER BY user_id, ts DESC
SELECT DISTINCT ON (shop, qty > 4) id FROM input ORDER BY price DESC, id
SELECT DISTINCT ON (1) ntile(5) OVER (ORDER BY price, id) AS fifth, price FROM input ORDER BY 1, 2
SELECT DISTINCT ON (ntile(5) OVER (ORDER BY id)) id FROM input QUALIFY lag(qty) OVER (ORDER BY id) > 5 ORDER BY id

-- Clauses
WITH a AS MATERIALIZED (SELECT * FROM input WHERE paid), b AS NOT MATERIALIZED (SELECT id, lag(id) OVER (ORDER BY id) FROM a) SELECT * FROM b ORDER BY id
SELECT id, sum(qty) OVER (ORDER BY id) FROM input ORDER BY id OFFSET 5 ROWS FETCH NEXT 3 ROWS ONLY
SELECT id FROM input ORDER BY id DESC FETCH FIRST ROW ONLY
SELECT id FROM input ORDER BY id OFFSET 7 LIMIT 2
SELECT id FROM input ORDER BY id LIMIT ALL OFFSET 110
SELECT id, qty * price AS amount, amount * 2 AS twice, sum(amount) OVER (ORDER BY id) FROM input WHERE twice > 300 ORDER BY id
SELECT id, -qty AS qty FROM input WHERE qty > 4 ORDER BY id
SELECT id, count(*) OVER () AS total FROM input WHERE user_id = '3' AND paid = 1 AND day >= '2024-01-01' ORDER BY id LIMIT 10
SELECT id, qty ISNULL, page NOTNULL, paid IS NOT TRUE, paid = 'true', price > '45.5' FROM input ORDER BY id

-- Windows
count(*) OVER (PARTITION BY (shop, paid)), count(*) OVER (PARTITION BY (qty + 1) * 2, shop), count(*) OVER (PARTITION BY 1), rank() OVER (ORDER BY NULL)
sum(qty) OVER (ORDER BY ts RANGE BETWEEN '3 hours'::interval PRECEDING AND CURRENT ROW), sum(qty) OVER (ORDER BY day RANGE '1 month'::interval PRECEDING)
avg(price) OVER (PARTITION BY shop ORDER BY day RANGE BETWEEN INTERVAL 3 DAYS PRECEDING AND INTERVAL '3' DAY FOLLOWING)
array_agg(qty ORDER BY ts) OVER (PARTITION BY user_id), last(page ORDER BY price, id) OVER (PARTITION BY shop)
row_number(ORDER BY price DESC, id) OVER (PARTITION BY shop), lag(qty ORDER BY id) OVER (), first_value(x ORDER BY ts IGNORE NULLS) OVER ()
count_if(paid) OVER (PARTITION BY shop), countif(price > 50) FILTER (WHERE shop <> 'a') OVER (), any_value(x) OVER w, any_value(page) FILTER (WHERE paid) OVER w
100.0 * price / sum(price) OVER (PARTITION BY shop), round(avg(x) OVER w, 2), (x - avg(x) OVER ()) / nullif(stddev(x) OVER (), 0)
coalesce(price - lag(price) OVER w, 0), lag(price, 1, 0) OVER w, lead(page, 1, 'exit') OVER w, lag(qty, 1, qty) OVER w
sum(CASE WHEN paid THEN price ELSE -price END) OVER w, sum(paid::int) OVER w, avg((qty > 3)::int) OVER w, exp(sum(ln(1 + price / 1000)) OVER w)
(page IS DISTINCT FROM lag(page) OVER w)::int, max(CASE WHEN paid THEN ts END) OVER w, (row_number() OVER w - 1) // 3
string_agg(page, ' > ') OVER w, string_agg(shop) OVER (ORDER BY id ROWS 2 PRECEDING), listagg(qty, '') FILTER (WHERE paid) OVER w LIKE '%1%', string_agg(day, '+' ORDER BY id) OVER (PARTITION BY shop)
(array_agg(page) FILTER (WHERE paid) OVER w)[2], len(list(qty) OVER w), length(list(page) OVER (ORDER BY id ROWS 3 PRECEDING)) + len(page)

-- Time
rank() OVER (ORDER BY day + ts::time), TIME '09:30:00' + day, epoch(TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00+01'), ts > TIMESTAMP WITHOUT TIME ZONE '2023-11-21'
epoch(coalesce(ts - lag(ts) OVER w, INTERVAL '0')), ts + '0'::interval
extract(epoch FROM ts - lag(ts) OVER w) / 60, date_diff('minute', lag(ts) OVER w, ts), ts - lag(ts) OVER w > INTERVAL '3 hours', ts - lag(ts) OVER w > '90 minutes'
day - (dense_rank() OVER (ORDER BY day))::int, day - row_number() OVER w * INTERVAL '1 day', day - INTERVAL (qty) DAY, day - min(day) OVER w
date_trunc('month', day) - dense_rank() OVER w * INTERVAL '1 month', ts + INTERVAL (qty) YEAR, ts + INTERVAL 3 MONTH * qty, date_add(day, INTERVAL 2 MONTH)
ts + (lead(ts) OVER w - ts) / 2, ts + INTERVAL 1 HOUR * 1.5, ts + INTERVAL 1 MINUTE * price
time_bucket(INTERVAL '5 minutes', ts), time_bucket(INTERVAL 7 HOUR, ts), time_bucket(INTERVAL 2 WEEK, day), time_bucket(INTERVAL 5 MONTH, day), time_bucket(INTERVAL 1 YEAR, ts)
time_bucket(INTERVAL '15 minutes', ts, TIMESTAMP '2030-01-01 00:05:00'), time_bucket(INTERVAL 3 MONTH, day, DATE '2024-02-01')
count(*) OVER (PARTITION BY date(ts)), sum(qty) OVER (PARTITION BY strftime(day, '%Y-%m')), sum(qty) OVER (PARTITION BY year(day), datepart('month', day))
strftime(ts, '%y|%b %B %d %j %a %A|%H %I%p:%M:%S.%f 100%%'), strftime(day, '%G-W%V-%u'), make_date(year(day), month(day), 1)
epoch_ms(ts), epoch_ms(day), epoch_ms(id * 86400123), epoch(to_timestamp(price * 1000)), epoch(to_timestamp(id))
(ts AT TIME ZONE 'UTC') AT TIME ZONE 'America/New_York', epoch(ts AT TIME ZONE 'Asia/Kolkata'), timezone('Europe/Oslo', to_timestamp(id * 1000000))

-- Numbers and text
2 * 6371 * asin(sqrt(sin(radians(x - lag(x) OVER w) / 2) ^ 2 * cos(radians(x)))), degrees(atan2(x, qty)), tan(x), atan(x), acos(x / 9), pi()
-qty ^ 2, 2 * qty ** 2, 2 ^ 3 ^ 2, -id // 7, id // nullif(qty, 0), x // 2, cbrt(x), log(price), log(2, price), log2(price), floor(log2(2 ^ id))
substring(page, 2, 4), substr(page, qty), substring(page, -3), substring(page, 0, 3), substring(page, 4, -2), substring(page, -3, 2), left(page, qty - 3), right(page, qty - 3)
split_part(page, '/', 2), split_part(page, '/', -1), split_part(page, 'op/', 3), replace(page, '/', '--'), replace(page, '', 'x'), trim(page)
concat(user_id, '-', page, sum(qty) OVER w), user_id || '-' || page, contains(page, 'é'), starts_with(page, '/s'), ends_with(page, 'art'), page ILIKE '/SHOP%'

-- Groups
SELECT day, sum(price) AS total, avg(sum(price)) OVER (ORDER BY day RANGE INTERVAL 6 DAY PRECEDING) AS r FROM input GROUP BY day ORDER BY 1
SELECT shop, user_id, count(*), count(DISTINCT page), sum(DISTINCT qty), avg(x) FILTER (WHERE paid) FROM input GROUP BY ALL ORDER BY ALL
SELECT qty % 3 AS m, m + 1 AS next, max(page), median(x), stddev(x) FROM input GROUP BY m HAVING count(*) > 2 ORDER BY qty % 3 DESC NULLS LAST
SELECT date_trunc('month', day) = DATE '2024-01-01' AS january, paid, sum(qty) AS qty FROM input GROUP BY 1, 2 HAVING sum(qty) > 10 ORDER BY ALL DESC
SELECT user_id, sum(qty) AS qty, rank() OVER (ORDER BY sum(qty) DESC) AS r FROM input GROUP BY user_id HAVING qty > 0 QUALIFY r < 4 ORDER BY r, 1
SELECT user_id, first(page ORDER BY ts), last(x ORDER BY id DESC), list(qty ORDER BY id), string_agg(page, '+' ORDER BY ts DESC) FROM input GROUP BY 1 ORDER BY 1
SELECT DISTINCT ON (lower(page)) lower(page), paid, count(*) FROM input GROUP BY lower(page), paid ORDER BY lower(page), count(*) DESC, paid
SELECT (qty + 1) * user_id AS k, sum(price) / sum(sum(price)) OVER (PARTITION BY qty + 1) FROM input GROUP BY (qty + 1) * user_id, qty + 1 ORDER BY qty + 1, k
SELECT count(*), min(day), sum(qty) + 1, 'all' AS label FROM input
SELECT count(*), max(x), 1 AS one FROM input WHERE id < 0 GROUP BY ALL
SELECT 1 AS one FROM input GROUP BY ()
SELECT * FROM (SELECT user_id, paid FROM input) GROUP BY ALL ORDER BY ALL
SELECT n, count(*) FROM (SELECT count(*) AS n FROM input GROUP BY day) GROUP BY n ORDER BY count(*) DESC, n LIMIT 2
WITH gaps AS (SELECT *, ts - lag(ts) OVER (PARTITION BY user_id ORDER BY ts) > INTERVAL 3 HOUR AS breaks FROM input), numbered AS (SELECT *, count(*) FILTER (WHERE breaks) OVER (PARTITION BY user_id ORDER BY ts) AS visit FROM gaps) SELECT user_id, visit, count(*), sum(price) FROM numbered GROUP BY ALL ORDER BY ALL
SELECT user_id, sum(sum(qty)) OVER (ORDER BY user_id ROWS user_id % 3 PRECEDING), lag(count(*), user_id % 2) OVER (ORDER BY user_id) FROM input GROUP BY user_id ORDER BY 1
