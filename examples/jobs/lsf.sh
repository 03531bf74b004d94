#!/bin/sh
# In the folder examples, with Weft's bin on the PATH: bsub <jobs/lsf.sh
#BSUB -n 4
#BSUB -R "span[ptile=2]"
#BSUB -W 0:05
#BSUB -o hello.%J.out

mpirun --display-map Hello.java
