#!/bin/sh
# In the folder examples, with Weft's bin on the PATH: qsub jobs/gridengine.sh
# Each site names its parallel environments, and qconf -spl lists them.
#$ -pe mpi 4
#$ -l h_rt=0:05:00
#$ -S /bin/sh
#$ -cwd
#$ -V

mpirun --display-map Hello.java
