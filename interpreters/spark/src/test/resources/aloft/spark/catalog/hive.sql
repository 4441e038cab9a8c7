-- HiveTest runs each line on a real metastore and on the saved catalog. @ stands for a folder.

-- Formats and SerDes
create table columns (a int) stored as parquet
insert into columns values (7)
create table stripes stored as orc as select * from columns
create table records stored as avro as select a Mixed, map('k', a) m from stripes
select * from records
describe records
show create table columns
show create table stripes as serde
create table quoted (n int, s string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
load data local inpath '@/copied.txt' into table quoted
describe quoted
select * from quoted
fails: create table unknown (n int) row format serde 'no.Such'
create external table outside (n int) stored as textfile location '@/not yet'
select * from outside

-- Loading files
create table lines (n int, s string) row format delimited fields terminated by ','
load data local inpath '@/copied.txt' into table lines
load data local inpath '@/copied.txt' into table lines
load data inpath '@/moved.txt' into table lines
fails: load data inpath '@/moved.txt' into table lines
load data local inpath '@/several' into table lines
select *, regexp_extract(input_file_name(), '[^/]*$', 0) from lines order by 3
load data local inpath '@/several/*.txt' overwrite into table lines
select *, regexp_extract(input_file_name(), '[^/]*$', 0) from lines order by 3
insert overwrite table lines select * from lines where n > 13
select * from lines

-- Partitions
create table parts (n int, s string) partitioned by (Day string, hour int) row format delimited fields terminated by ','
insert into parts partition (day = 'a/b c', hour = 1) values (1, 'static')
insert into parts partition (day = '[c]*', hour) values (2, 'mixed', 2), (3, 'mixed', 3)
fails: insert into parts values (4, 'strict', 'd', 4)
set hive.exec.dynamic.partition.mode=nonstrict
insert into parts values (4, 'dynamic', 'd', 4), (5, 'dynamic', null, 5)
insert overwrite table parts values (6, 'replaced', 'd', 4)
load data local inpath '@/copied.txt' into table parts partition (day = 'e', hour = 1)
show partitions parts
select * from parts order by n, s
alter table parts drop partition (day = '[c]*')
fails: alter table parts drop partition (day = 'none')
alter table parts partition (day = 'e', hour = 1) rename to partition (day = 'f', hour = 1)
alter table parts add partition (day = 'g', hour = 1) location '@/several'
alter table parts add if not exists partition (day = 'g', hour = 1)
alter table parts rename to renamed
select * from renamed where hour = 1 order by n, s
create table converted stored as parquet partitioned by (day) as select 1 n, 'a' day
insert overwrite table converted values (2, 'b')
select * from converted order by n

-- Directories, scripts and functions
insert overwrite directory '@/written' row format delimited fields terminated by '|' select 1, 2
select * from text.`@/written`
select transform(1, 'a') row format serde 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' using 'cat' as (x int, y string)
create temporary function loud as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'
create function total as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum'
create function spread as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode'
select loud('a'), total(x) from range(2) lateral view spread(array(1, 2)) t as x
