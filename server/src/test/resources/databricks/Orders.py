# Databricks notebook source
# MAGIC %md # Orders
# MAGIC
# MAGIC Café *sales*

# COMMAND ----------

# MAGIC %pip install humanize

# COMMAND ----------

# MAGIC %run
# MAGIC ../lib/common.py $day="mon"

# COMMAND ----------

# DBTITLE 1,Choose, then load
dbutils.widgets.dropdown("colour", "red", ["red", "blue"], "Colour")
dbutils.widgets.text('day', 'a,b')

dbutils.jobs.taskValues.set("a", 1)

# COMMAND ----------

# DBTITLE 0,Not shown
# MAGIC %sql
# MAGIC select '${colour}', '$day', getArgument('day'), '$.a', '${other}'

# COMMAND ----------

# MAGIC %sh -e
# MAGIC   echo ${HOME}

# COMMAND ----------

# MAGIC %fs ls dbfs:/data

# COMMAND ----------

# MAGIC %scala val x = 1

# COMMAND ----------

