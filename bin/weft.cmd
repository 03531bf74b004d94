@echo off
rem The weft command of an unpacked distribution, for Windows. It takes the JDK 25 or newer that WEFT_JAVA_HOME or JAVA_HOME
rem names, or else the java on PATH.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
if defined WEFT_JAVA_HOME set "java=%WEFT_JAVA_HOME%\bin\java"
"%java%" -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED "-Dio.weft.home=%~dp0.." -cp "%~dp0..\lib\*" io.weft.cli.Weft %*
exit /b %errorlevel%
