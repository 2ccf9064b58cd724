/* Stands in for raylib.h where that is not installed: the names that it shares with <windows.h>. */
typedef struct Rectangle {
    float x, y, width, height;
} Rectangle;

void CloseWindow(void);
void ShowCursor(void);
void LoadImage(const char *path);
void DrawText(const char *text);
void DrawTextEx(const char *text);
void PlaySound(int sound);
