#!/bin/sh
# In the folder examples, with Weft's bin on the PATH: qsub jobs/pbs.sh
# Torque takes nodes=2:ppn=2 in the place of select.
#PBS -l select=2:ncpus=2:mpiprocs=2
#PBS -l walltime=0:05:00
#PBS -V

cd "$PBS_O_WORKDIR" || exit
mpirun --display-map Hello.java
