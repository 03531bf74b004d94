#!/bin/sh
# In the folder examples, with Weft's bin on the PATH: sbatch jobs/slurm.sh
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=2
#SBATCH --time=0:05:00

mpirun --display-map Hello.java
