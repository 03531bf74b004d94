# For Kubeflow's MPI operator: kubectl apply -f mpijob.yaml
# Build the image from the operator's base image, which sets up sshd, and add a JDK 25 and Weft in /opt/weft.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: hello
spec:
  slotsPerWorker: 2
  runPolicy:
    cleanPodPolicy: Running
  sshAuthMountPath: /home/mpiuser/.ssh
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: launcher
              image: registry.example.com/weft:latest
              securityContext:
                runAsUser: 1000
              command: [/opt/weft/bin/mpirun, --display-map, /opt/weft/examples/Hello.java]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: registry.example.com/weft:latest
              securityContext:
                runAsUser: 1000
              command: [/usr/sbin/sshd, -De, -f, /home/mpiuser/.sshd_config]
              resources:
                limits:
                  cpu: 2
                  memory: 2Gi
              # A container's own /dev/shm has only 64 MiB.
              volumeMounts:
                - name: shm
                  mountPath: /dev/shm
          volumes:
            - name: shm
              emptyDir:
                medium: Memory
