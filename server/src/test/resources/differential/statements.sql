-- == arithmetic and decimals
select 7 / 2, 7 div 2, -7 % 3, 1.10 * 3, 9223372036854775807, cast(1 as decimal(38, 18)) / 3

-- == floating point
select 0.1D + 0.2D, float(1.1), double('nan'), double('-inf'), 1e21, round(2.5), bround(2.5)

-- == nulls
select null = null, null <=> null, 1 in (2, null), coalesce(null, 'x'), count(null)

-- == strings and escapes
select 'a;b', "c;d", 'it\'s', r'\d;', 'x' 'y', length('größe😀'), '\u00e9'

-- == comments that hold semicolons and quotes
-- it's a comment; really
select 1 /* a; 'b */ + /* outer /* inner; */ still; */ 2; -- done; 'x
select 4

-- == a backquoted name
select `a b``c` from (select 5 as `a b``c`)

-- == dates and timestamps
select date'2024-01-31' + interval 1 month, datediff(date'2024-03-01', date'2024-02-01'), date'1582-10-10', string(timestamp'2024-01-31 10:00:00.25')

-- == arrays, maps and structs
select array(1, 2), map('k', 1), named_struct('a', 1, 'b', array('x')), transform(array(1, 2), x -> x * x)

-- == JSON and variants
select get_json_object('{"a": {"b": 3}}', '$.a.b'), from_json('[1, 2]', 'array<int>')[1], variant_get(parse_json('{"n": 4}'), '$.n', 'int')

-- == a regular expression with braces and a dollar
select regexp_replace('ab12', '([a-z]{2})\\d+$', '$1!'), 'a{1}' like 'a{_}'

-- == grouping sets
select id % 2 kind, grouping_id() g, sum(id) from range(4) group by rollup(id % 2) order by g, kind

-- == windows
select id, lag(id) over w, sum(id) over w from range(3) window w as (order by id) order by id

-- == a recursive query
with recursive steps(n) as (select 1 union all select n + 1 from steps where n < 3) select sum(n) from steps

-- == a correlated subquery
select id, (select count(*) from range(3) b where b.id < a.id) from range(3) a order by id

-- == a pivot and a lateral view
select * from (select k, v from values (array('a', 'b'), 1) t(ks, v) lateral view explode(ks) as k) pivot (sum(v) for k in ('a', 'b'))

-- == pipe syntax
from range(5) |> where id > 2 |> aggregate sum(id)

-- == a collation
select 'ABC' collate utf8_lcase = 'abc'

-- == a hint
select /*+ broadcast(b) */ count(*) from range(4) a join range(2) b on a.id = b.id

-- == columns named begin and end
select begin, end, case when begin < end then 'up' end from values (1, 2) t(begin, end); select 3

-- == division by zero fails
select 1 / id from range(1)

-- == an unknown column fails
select nope from range(1)

-- == a bad cast fails unless it is tried
select try_cast('x' as int);
select cast('x' as int)

-- == ANSI mode is a setting
set spark.sql.ansi.enabled=false;
select cast('x' as int), 1 / 0;
set spark.sql.ansi.enabled=true

-- == the time zone is a setting
set time zone 'Asia/Tokyo';
select string(timestamp_seconds(0)), current_timezone();
reset spark.sql.session.timeZone

-- == the timestamp type is a setting
set spark.sql.timestampType=TIMESTAMP_NTZ;
select typeof(timestamp'2024-01-01'), typeof(cast(null as timestamp));
reset spark.sql.timestampType

-- == a variable is substituted in a later paragraph
set cutoff=2
-- --
select count(*) from range(5) where string(id) > '${cutoff}'

-- == a variable is substituted in the same paragraph
set source=range(3);
select count(*) from ${source}

-- == a Hive variable
set hivevar:region=north;
select '${hivevar:region}', '${region}'

-- == a variable after a dollar sign, and with substitution off
set price=5;
select '$${price}';
set spark.sql.variable.substitute=false;
select '${price}';
set spark.sql.variable.substitute=true

-- == a setting holds a glob
set my.input=/data/*/part
-- --
select '${my.input}'

-- == a session variable
declare variable most int default 1;
set var most = (select max(id) from range(4))
-- --
select most * 2

-- == a statement is built and executed
execute immediate 'select ? + 1' using 41;
select count(*) from identifier('ran' || 'ge')(3)

-- == a function in SQL
create temporary function area(w int, h int) returns int return w * h
-- --
select area(2, 3)

-- == views
create temporary view small as select id from range(3);
create global temporary view everywhere as select id * 2 id from small;
select sum(id) from global_temp.everywhere

-- == a cached table
cache table kept as select id from range(4);
select count(*) from kept;
uncache table kept

-- == a table with defaults
create table stock (item string, units int default 1) using parquet;
insert into stock (item) values ('nail');
alter table stock add column shelf string;
select * from stock

-- == partitions are overwritten and dropped
create table sales (amount int, day int) using parquet partitioned by (day);
insert into sales values (1, 1), (2, 2), (3, 3);
insert overwrite sales partition (day = 2) values (20);
alter table sales drop partition (day = 3);
show partitions sales;
select sum(amount) from sales

-- == a database, a view and a rename
create database archive;
create table archive.old using orc as select 7 n;
alter table archive.old rename to archive.older;
create view archive.latest as select n from archive.older;
select * from archive.latest;
drop database archive cascade;
select * from archive.older

-- == a Hive table stored as Parquet
create table hive_parquet (a int) stored as parquet;
insert into hive_parquet values (7);
select * from hive_parquet

-- == a Hive table of delimited text with partitions
create table hive_text (a int, b string) partitioned by (p string) row format delimited fields terminated by ';' stored as textfile;
insert into hive_text partition (p = 'x') values (1, null), (2, 'two');
select * from hive_text order by a

-- == a Hive table made from a query
create table hive_orc stored as orc as select id, string(id) s from range(3);
select max(s) from hive_orc

-- == Hive's functions
create temporary function hive_upper as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';
create temporary function hive_sum as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum';
select hive_upper('a'), hive_sum(id) from range(4)
